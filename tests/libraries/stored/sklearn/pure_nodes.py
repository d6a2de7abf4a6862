from sklearn.tree import DecisionTreeRegressor

X = [[0], [1]]
for y in ([0, 1e-8], [9999998.8, 9999998.9]):
    model = DecisionTreeRegressor().fit(X, y)
    print(model.predict(X).tolist(), "right:", y, "impurity:", model.tree_.impurity[0])
