import torch
from torchmetrics.functional import r2_score

target, predictions = torch.tensor([0.0, 1.0, 2.0]), torch.tensor([0.0, 1.0, 1.0])
for offset in (0, 1e4):
    print(f"at the offset {offset:g}:", r2_score(predictions + offset, target + offset).item())
print("right: 0.5 at any offset")
