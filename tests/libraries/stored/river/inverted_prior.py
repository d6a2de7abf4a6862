from river import linear_model

model = linear_model.BayesianLinearRegression(alpha=2)
for _ in range(2):
    model.learn_one({"x": 1}, 4)
print(f"got   {model.predict_one({'x': 1}):.2f}")
print("right 2.00, which is (4 + 4) / (1 + 1 + 2)")
