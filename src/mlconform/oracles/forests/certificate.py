"""What an ensemble of trees shows, read and ready to be judged."""

from functools import cached_property
from typing import Any

import numpy as np

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.materiality import MATERIAL, score_limit
from mlconform.oracles.trees.structure import Tree, read_tree
from mlconform.vocabulary.findings import Malformed
from mlconform.vocabulary.operation import Trial


class ForestCertificate:
    def __init__(self, trial: Trial) -> None:
        self.X: Floats = trial["X"]
        self.y: Ints = trial["y"]
        self.queries: Floats = trial.inputs.get("queries", self.X)
        self.size: int = trial["n_estimators"]
        self.is_regression: bool = trial["regression"]
        self.classes = None if self.is_regression else int(self.y.max()) + 1
        self.criterion: str = "gini"
        if not self.is_regression:
            self.criterion = trial.inputs.get("criterion", trial.conventions["criterion"])
        self.hard = not self.is_regression and trial.conventions["vote"] == "hard"
        self.max_depth: int | None = None
        if "max_depth" in trial:
            self.max_depth = trial["max_depth"] - int(trial.conventions["root_depth"])
        self.fields: dict[str, Any] = trial.output
        self.budget: float = trial.precision.rounding(1.0, self.size + len(self.y))
        # Where only material errors count, a share or a prediction may also be off by this much.
        self.slack = MATERIAL if trial.material_only else 0.0
        if self.slack and self.is_regression:
            self.slack = score_limit(self.fields.get("predictions", self.y), float(np.ptp(self.y)))
        for name in ("predictions", "probabilities"):
            if name in self.fields and len(self.fields[name]) != len(self.queries):
                raise Malformed(
                    f"{name} should have {len(self.queries)} rows, and has {len(self.fields[name])}"
                )
        for name in ("probabilities", "oob_probabilities"):
            if name in self.fields and self.fields[name].shape[1] != self.classes:
                raise Malformed(f"{name} should have a column for each of the {self.classes or 'no'} classes")
        if self.classes and not np.isin(self.fields.get("predictions", 0), range(self.classes)).all():
            advice = "A class counts as a regressor if it has Regressor in its name."
            raise Malformed(f"each prediction should be a label from 0 to {self.classes - 1}. {advice}")

    @property
    def has_shares(self) -> bool:
        """A regression on 0 and 1 grows the trees of the Gini impurity, and predicts the share of class 1."""
        return not self.is_regression or bool(np.isin(self.y, (0, 1)).all())

    def shares(self, prefix: str = "") -> Floats | None:
        """Return the mean vote [row, class], if that is shown."""
        if not self.is_regression:
            return self.fields.get(f"{prefix}probabilities")
        values = self.fields.get(f"{prefix}predictions")
        return None if values is None or not self.has_shares else np.column_stack([1 - values, values])

    @property
    def labels(self) -> Ints:
        shares = self.shares()
        return self.fields["predictions"].astype(np.int64) if shares is None else shares.argmax(axis=1)

    @cached_property
    def in_bag(self) -> Ints | None:
        counts = self.fields.get("in_bag")
        if counts is not None and (counts.min() < 0 or not counts.any(axis=1).all()):
            raise Malformed("in_bag should count how often each sample drew each row")
        return counts

    @cached_property
    def trees(self) -> list[Tree] | None:
        records = self.fields.get("trees")
        if records is None:
            return None
        if not isinstance(records, list) or not records:
            raise Malformed("trees should be a list of trees")
        if self.in_bag is not None and len(self.in_bag) != len(records):
            raise Malformed(f"there are {len(records)} trees, and {len(self.in_bag)} rows of in_bag")
        return [read_tree(record, self.X.shape[1], self.classes) for record in records]

    @cached_property
    def line(self) -> tuple[Ints, Ints] | None:
        """If the columns are equal and equal rows have one label, return the label and copies of each query.

        Every fully grown tree then has pure leaves, and is right on the rows that it drew.
        """
        X, at = self.X, self.queries
        if not self.has_shares or np.ptp(np.vstack([X, at]), axis=1).any():
            return None
        values, first, place, copies = np.unique(
            X[:, 0], return_index=True, return_inverse=True, return_counts=True
        )
        if (self.y != self.y[first][place]).any() or not np.isin(at[:, 0], values).all():
            return None
        asked = np.searchsorted(values, at[:, 0])
        return self.y[first][asked], copies[asked]
