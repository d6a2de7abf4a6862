from sklearn.tree import DecisionTreeClassifier

X, y = [[1e8], [1e8 + 1]], [0, 1]
print(DecisionTreeClassifier().fit(X, y).predict(X), "right:", y)
