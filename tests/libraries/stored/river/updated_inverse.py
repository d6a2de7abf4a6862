from river import linear_model

model, row = linear_model.BayesianLinearRegression(), {"time": 1.7e9}
model.learn_one(row, 9)
print(f"got   {model.predict_one(row):.1f}")
print("right 9.0, which is 9 x^2 / (x^2 + 1)")
