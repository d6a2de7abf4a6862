from river import metrics

from ._streaming import streamed

DECLARATIONS = {"log_loss.clip": "1e-15"}

log_loss = streamed(metrics.LogLoss)
mean_squared_error = streamed(metrics.MSE)
mean_absolute_error = streamed(metrics.MAE)
root_mean_squared_error = streamed(metrics.RMSE)
