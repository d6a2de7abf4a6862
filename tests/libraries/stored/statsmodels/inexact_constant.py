from statsmodels.tools.transform_model import StandardizeTransform

X = [[98.6], [98.6], [98.6]]
print("standardised:", StandardizeTransform(X)(X).round(3).tolist(), "right:", X)
