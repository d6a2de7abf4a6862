import numpy as np
from sklearn.metrics import mean_absolute_error, mean_squared_error

y_true, y_pred = np.array([30, 50], dtype=np.uint8), np.array([10, 50], dtype=np.uint8)
print("squared: ", mean_squared_error(y_true, y_pred), "right:", 20**2 / 2)
print("absolute:", mean_absolute_error(y_true, y_pred), "right:", 20 / 2)
