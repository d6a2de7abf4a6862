import torch
from torchmetrics.functional import r2_score

y_true, y_pred = torch.tensor([0, 1, -2, -2, 1]), torch.tensor([-0.5, 0.2, -1, -2, 0.5], dtype=torch.float64)
print(f"got:   {r2_score(y_pred, y_true):.12f}")
print(f"right: {r2_score(y_pred, y_true.double()):.12f}")
