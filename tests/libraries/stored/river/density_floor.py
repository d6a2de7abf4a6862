from river import naive_bayes

model = naive_bayes.GaussianNB()
for x, y in ((-1, 0), (0, 0), (1, 0), (9, 1), (11, 1)):
    model.learn_one({"x": x}, y)
print(f"got   {model.predict_proba_one({'x': 30})[1]:.3f} for class 1 at x = 30")
print("right 1.000, since 30 is nearer to class 1, which is also the wider")
