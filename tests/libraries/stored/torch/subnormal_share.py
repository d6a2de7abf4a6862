import math

import torch
from torchmetrics.functional import kl_divergence

p, q = (torch.tensor([row], dtype=torch.float64) for row in ([0.5, 0.5], [1e-310, 1]))
print("got:  ", kl_divergence(p, q).item())
print(f"right: {math.log(0.5) - math.log(1e-310) / 2:.1f}")
