import xgboost

rows = xgboost.DMatrix([[1.0], [2.0]], [10.0, 50.0])
for method in ("exact", "hist"):
    options = {"objective": "reg:absoluteerror", "tree_method": method, "eta": 1, "lambda": 0}
    print(f"{method}:", xgboost.train(options, rows, 1).predict(rows))
print("right: [10. 50.]")
