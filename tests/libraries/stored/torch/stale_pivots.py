import torch

A = torch.tensor([[0.0, 1.0], [0.0, 2.0]], dtype=torch.float64)
b = torch.tensor([[1.0], [2.0]], dtype=torch.float64)
for driver in (None, "gelsd"):
    solutions = [torch.linalg.lstsq(A, b, driver=driver).solution for _ in range(1000)]
    distinct = {tuple(solution.flatten().round(decimals=6).tolist()) for solution in solutions}
    print(f"driver={driver}:", sorted(distinct), "right: (0.0, 1.0)")
