import torch
from torchmetrics.functional import mean_absolute_error, mean_squared_error

predicted, true = torch.tensor([[10, 50], [30, 50]], dtype=torch.uint8)
print("squared:", mean_squared_error(predicted, true).item(), "right: 200.0")
print("absolute:", mean_absolute_error(predicted, true).item(), "right: 10.0")
