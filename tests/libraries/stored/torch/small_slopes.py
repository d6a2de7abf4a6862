import math

import torch

score = torch.tensor([40.0], dtype=torch.float64, requires_grad=True)
torch.nn.functional.binary_cross_entropy_with_logits(score, torch.ones_like(score)).backward()
print("slope:", score.grad.item(), "right:", -1 / (1 + math.exp(40)))
