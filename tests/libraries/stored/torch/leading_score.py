import math

import torch

print("got:  ", torch.logsumexp(torch.tensor([0.0, -40.0], dtype=torch.float64), 0).item())
print("right:", math.log1p(math.exp(-40)))
