import numpy as np
from statsmodels.tools.eval_measures import meanabs, mse

true, predicted = np.array([[10, 50], [30, 50]], dtype=np.uint8)
print("mse:", mse(true, predicted), "right: 200.0")
print("meanabs:", meanabs(true, predicted), "right: 10.0")
