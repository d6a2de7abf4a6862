from sklearn.tree import DecisionTreeRegressor

X, y, weights = [[2], [3], [1], [4], [0]], [-6, 1, -3, 3, 1], [2, 1, 3, 2, 3]
tree = DecisionTreeRegressor(criterion="absolute_error", max_depth=1).fit(X, y, sample_weight=weights)
print("weighted error:", abs(tree.predict(X) - y) @ weights, "right:", 3 * 4 + 2 * 3 + 1 * 2)
