import torch

margin = torch.tensor([-800.0], dtype=torch.float64, requires_grad=True)
loss = torch.nn.functional.soft_margin_loss(margin, torch.ones_like(margin))
loss.backward()
print("loss:", loss.item(), "right: 800.0")
print("slope:", margin.grad.item(), "right: -1.0")
