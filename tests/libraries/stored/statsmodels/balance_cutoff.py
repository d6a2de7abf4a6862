import numpy as np
from statsmodels.stats.weightstats import DescrStatsW

for unit in (1, 1e-12):
    median = DescrStatsW(np.array([0.0, 1.0]), unit * np.array([9, 1])).quantile(0.5, return_pandas=False)
    print(f"weights in units of {unit}:", median[0])
