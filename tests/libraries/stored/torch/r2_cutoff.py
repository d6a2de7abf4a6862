import torch
from torchmetrics.functional import r2_score

target, opposite = torch.tensor([-1.0, 1.0]), torch.tensor([1.0, -1.0])
for unit in (1, 1e-3):
    print(f"in units of {unit}:", r2_score(unit * opposite, unit * target).item())
print("right: -3 in any unit")
