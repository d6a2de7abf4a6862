import numpy as np
from sklearn.neural_network import MLPClassifier

for score in (30.0, 100.0):
    model = MLPClassifier((1,), alpha=0, random_state=0).partial_fit([[0]], [0], classes=[0, 1])
    model.coefs_[1][:], model.intercepts_[1][:] = 0, score
    model.partial_fit([[0]], [0])
    print(f"score {score}: loss {model.loss_:.6f}, right {np.logaddexp(0, score):.6f}")
