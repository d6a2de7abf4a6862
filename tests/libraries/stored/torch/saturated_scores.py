import torch
from torchmetrics.functional.classification import binary_auroc

scores = torch.tensor([60.0, 70.0], dtype=torch.float64)
print("area:", binary_auroc(scores, torch.tensor([0, 1])).item(), "right: 1.0")
