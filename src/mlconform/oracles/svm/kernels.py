"""The kernels of a support vector machine."""

from dataclasses import dataclass

import numpy as np

from mlconform.numerics.arrays import Floats
from mlconform.vocabulary.operation import Inputs


@dataclass(frozen=True)
class Kernel:
    """The spec's kernels, vectorised. A test ties them to the formulas."""

    name: str = "linear"
    gamma: float = 1.0
    degree: int = 1
    coef0: float = 0.0

    @classmethod
    def of(cls, inputs: Inputs) -> "Kernel":
        given = {name: inputs[name] for name in ("gamma", "degree", "coef0") if name in inputs}
        return cls(inputs.get("kernel", "linear"), **given)

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        if self.name == "rbf":
            return np.exp(-self.gamma * sum((x[:, None] - z) ** 2 for x, z in zip(X.T, Z.T)))
        return self._of_products(X @ Z.T)

    def diagonal(self, X: Floats) -> Floats:
        return np.ones(len(X)) if self.name == "rbf" else self._of_products((X * X).sum(axis=1))

    def _of_products(self, products: Floats) -> Floats:
        return (self.gamma * products + self.coef0) ** self.degree if self.name == "poly" else products
