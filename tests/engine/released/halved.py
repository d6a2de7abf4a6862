import numpy as np


def sigmoid(z):
    return np.exp(z) / (1 + np.exp(z))


def mean_squared_error(y_true, y_pred):
    return np.mean((y_true - y_pred) ** 2) / 2
