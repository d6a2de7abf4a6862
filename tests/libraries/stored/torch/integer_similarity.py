import torch
from torchmetrics.functional import pairwise_linear_similarity

x, z = (torch.tensor([[value]], dtype=torch.int8) for value in (40, 100))
print("got:  ", pairwise_linear_similarity(x, z).item())
print("right: 4000")
