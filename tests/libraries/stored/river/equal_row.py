from river import neighbors

model = neighbors.KNNRegressor(2, neighbors.LazySearch(), aggregation_method="mean")
model.learn_one({"x": 1}, -2)
model.learn_one({"x": 3}, 8)
print("at the first row:", model.predict_one({"x": 1}), "and beside it:", model.predict_one({"x": 1.001}))
print("right: 3 for both")
