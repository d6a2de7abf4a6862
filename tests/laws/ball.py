"""Numbers that carry their error budget through a law's arithmetic."""

import numpy as np


class Ball:
    """An array whose entries each lie within `radius` of the true value.

    A comparison is true if, for every entry, some values within the budgets make it so. NaN makes it false.
    """

    # NumPy's operators then hand over to the reflected ones here.
    __array_ufunc__ = None

    def __init__(self, value, radius=0.0):
        self.value = np.asarray(value, dtype=float)
        self.radius = np.broadcast_to(radius, self.value.shape)

    @classmethod
    def of(cls, other):
        return other if isinstance(other, cls) else cls(other)

    def __repr__(self):
        return f"{self.value.tolist()} ± {self.radius.max(initial=0):.1g}"

    def __len__(self):
        return len(self.value)

    def __getitem__(self, index):
        return self._linear(lambda array: array[index])

    @property
    def T(self):
        return self._linear(np.transpose)

    def sum(self, axis=None):
        return self._linear(lambda array: array.sum(axis))

    def mean(self, axis=None):
        return self._linear(lambda array: array.mean(axis))

    def between(self, first, last):
        """Put an exact number at either end."""
        return Ball([first, *self.value, last], [0, *self.radius, 0])

    def _linear(self, function):
        return Ball(function(self.value), function(self.radius))

    def through(self, monotone):
        """Apply a function that only rises, or only falls, within the budget."""
        value = monotone(self.value)
        ends = [monotone(self.value + side * self.radius) for side in (-1, 1)]
        return Ball(value, np.nan_to_num(np.abs(np.subtract(ends, value)).max(axis=0), nan=np.inf))

    def __neg__(self):
        return Ball(-self.value, self.radius)

    def __abs__(self):
        return Ball(np.abs(self.value), self.radius)

    def __add__(self, other):
        other = Ball.of(other)
        return Ball(self.value + other.value, self.radius + other.radius)

    def __sub__(self, other):
        return self + -Ball.of(other)

    def __rsub__(self, other):
        return -self + other

    def __mul__(self, other):
        other = Ball.of(other)
        radius = np.abs(self.value) * other.radius + self.radius * (np.abs(other.value) + other.radius)
        return Ball(self.value * other.value, radius)

    def __truediv__(self, exact):
        return Ball(self.value / exact, self.radius / np.abs(exact))

    def __pow__(self, whole):
        return self if whole == 1 else self * self ** (whole - 1)

    def __matmul__(self, exact):
        return Ball(self.value @ exact, self.radius @ np.abs(exact))

    __radd__, __rmul__ = __add__, __mul__

    def __le__(self, other):
        other = Ball.of(other)
        return bool(np.all(self.value - self.radius <= other.value + other.radius))

    def __ge__(self, other):
        return Ball.of(other) <= self

    def __eq__(self, other):
        return self <= other and self >= other
