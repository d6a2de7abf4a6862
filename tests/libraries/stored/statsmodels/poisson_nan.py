import statsmodels.api as sm

fit = sm.Poisson([2, 1], [[1.0, 0.0], [1.0, 1e6]]).fit(disp=False)
print("means:", fit.predict(), "right: [2. 1.]")
print("converged:", fit.converged)
