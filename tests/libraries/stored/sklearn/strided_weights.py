import numpy as np
from sklearn.svm import SVC

data = np.array([[-2.0, 1.0], [2.0, 1.0]])
try:
    SVC().fit(data[:, :1], [0, 1], sample_weight=data[:, 1])
except ValueError as error:
    print("got:  ", error)
print("right:", SVC().fit(data[:, :1], [0, 1], sample_weight=data[:, 1].copy()).predict(data[:, :1]))
