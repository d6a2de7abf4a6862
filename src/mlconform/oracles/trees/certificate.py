"""One answer beside its problem: the tree, if it is shown, and the predictions."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlconform.numerics.arrays import Floats, Ints
from mlconform.oracles.materiality import MATERIAL, score_limit
from mlconform.oracles.trees.branchings import always_answerable, best_branchings
from mlconform.oracles.trees.growth import Growth, classification, regression
from mlconform.oracles.trees.medians import MedianNodeCertificate, absolute
from mlconform.oracles.trees.multiway import MultiwayCertificate
from mlconform.oracles.trees.nodes import NodeCertificate
from mlconform.oracles.trees.search import Pruning, TooManyTrees, ValidTrees
from mlconform.oracles.trees.structure import read_tree
from mlconform.vocabulary.findings import PASSED, Finding, Malformed, first_failure, holds, within
from mlconform.vocabulary.inputs import weights_of
from mlconform.vocabulary.operation import Trial

# The default of `max_depth`, which the spec calls no limit.
NO_LIMIT = 1000
OF_ITS_TREE = "of the tree that is shown"
OF_ANY_TREE = "of one valid tree (no other gives yours either)"


class TreeCertificate:
    """The answer of `decision_tree` or `regression_tree`."""

    def __init__(self, trial: Trial) -> None:
        self.trial, self.output = trial, trial.output
        self.zero_gain = trial.conventions["zero_gain"]
        self.at = trial.inputs.get("queries", trial["X"]).astype(float)
        self.classes = None if trial["y"].dtype.kind == "f" else int(trial["y"].max()) + 1
        self.has_medians = bool(
            trial.inputs.get("absolute_error") or trial.conventions.get("own_error") == "absolute"
        )
        self.growth = self._growth()
        self._tie = self.growth.value_budget
        if trial.material_only:
            self.growth = replace(self.growth, value_budget=max(self._tie, self._material_limit()))

    def _material_limit(self) -> float:
        """Take the spread from the answer, which has that of a valid tree unless it is materially wrong."""
        if self.classes:
            return MATERIAL
        values = self.output.get("predictions")
        if "tree" in self.output:
            values = read_tree(self.output["tree"], self.at.shape[1]).value
        return score_limit(values, float(np.ptp(self.trial["y"])), self._tie)

    def _growth(self) -> Growth:
        trial, given = self.trial, self.trial.inputs
        X, y, s = trial["X"].astype(float), trial["y"], weights_of(given, len(trial["y"]))
        limits: dict[str, Any] = {
            "min_leaf": given.get("min_samples_leaf", 1),
            "min_split": given.get("min_samples_split", 2),
            "min_gain": given.get("min_gain", 0) * s.sum(),
        }
        if "max_depth" in given:
            limits["max_depth"] = given["max_depth"] - int(trial.conventions["root_depth"])
        # ID3 has neither convention: it uses entropy, and its limit is on the node's own gain.
        if trial.conventions.get("gain_limit", "node") == "node":
            limits["node_weight"] = (
                (lambda sums: sums.sum(axis=0)) if self.classes else (lambda sums: sums[0])
            )
        if self.has_medians:
            return absolute(X, y, s, trial.precision, **limits)
        if self.classes is None:
            return regression(X, y, s, trial.precision, centred=trial.level == "robust", **limits)
        criterion = given.get("criterion", trial.conventions.get("criterion", "entropy"))
        return classification(X, y, s, criterion, trial.precision, **limits)

    @cached_property
    def nodes(self) -> NodeCertificate:
        tree = read_tree(self.output["tree"], self.at.shape[1], self.classes)
        kind = MedianNodeCertificate if self.has_medians else NodeCertificate
        return kind(tree, self.growth, self.trial.conventions["at_threshold"])

    @cached_property
    def valid_trees(self) -> ValidTrees:
        return ValidTrees(self.growth, self.zero_gain)

    @cached_property
    def best_splits(self) -> Finding:
        nodes = self.nodes
        finding = first_failure([nodes.limits(), nodes.best_splits()]) or PASSED
        if finding.passed and self.zero_gain == "stop":
            for node in np.flatnonzero(nodes.is_split & (nodes.gains <= self.growth.gain_budget))[:1]:
                return holds(False, "above 0 (zero_gain=stop)", 0, f"the gain at {nodes.tree.describe(node)}")
        return finding

    @cached_property
    def complete(self) -> Finding | None:
        return self.nodes.complete(zero_gain=self.zero_gain == "split")

    @cached_property
    def leaf_values(self) -> Finding:
        return self.nodes.leaf_values()

    @cached_property
    def _structure(self) -> Finding | None:
        return first_failure([self.best_splits, self.complete, self.leaf_values])

    def _judged_queries(self) -> NDArray[np.bool_]:
        if "tree" in self.output:
            return self.nodes.tree.is_clear(self.at, self.trial.conventions["at_threshold"])
        return np.ones(len(self.at), dtype=bool)

    def _shown_values(self, at: Floats) -> Floats:
        return self.nodes.tree.values(at, self.trial.conventions["at_threshold"])

    @cached_property
    def _said(self) -> dict[str, Any]:
        """The predictions and the probabilities that the answer has, with one column for each class."""
        said = {name: self.output[name] for name in ("predictions", "probabilities") if name in self.output}
        for name, values in said.items():
            if len(values) != len(self.at):
                raise Malformed(f"the field {name} should have length {len(self.at)}, and has {len(values)}")
        if "probabilities" in said and said["probabilities"].shape[1] != self.classes:
            raise Malformed(
                f"the probabilities should have one column for each of the {self.classes} classes"
            )
        return said

    def _wrong_labels(self, shares: Floats, labels: Ints) -> NDArray[np.bool_]:
        leading = shares >= shares.max(axis=-1, keepdims=True) - self._tie
        return ~(leading & (labels[:, None] == np.arange(shares.shape[-1]))).any(axis=1)

    def _compare(self, values: Floats, said: dict[str, Any], source: str) -> Finding | None:
        budget, findings = self.growth.value_budget, []
        if "predictions" in said and self.classes:
            labels = said["predictions"]
            wrong = self._wrong_labels(values, labels)
            expected = np.where(wrong, values.argmax(axis=1), labels)
            findings.append(holds(not wrong.any(), expected, labels, f"the labels {source}"))
        elif "predictions" in said:
            if values.ndim == 2:
                # These are the ends of a range of medians.
                values = np.clip(said["predictions"], *values.T)
            findings.append(within(said["predictions"], values, budget, f"the predictions {source}"))
        if "probabilities" in said:
            findings.append(within(said["probabilities"], values, budget, f"the probabilities {source}"))
        return first_failure(findings)

    def _own_targets(self, at: Floats) -> Floats | None:
        """If a column tells all rows apart, some cut of a mixed node gains, so a full tree repeats them."""
        growth, y = self.growth, self.trial["y"]
        limited = growth.min_leaf > 1 or growth.min_split > 2 or growth.min_gain or "penalty" in self.trial
        if (
            limited
            or self.trial.inputs.get("max_depth", NO_LIMIT) < NO_LIMIT
            or not np.array_equal(at, growth.X)
        ):
            return None
        told_apart = np.diff(np.sort(at, axis=0), axis=0).all(axis=0).any()
        if not told_apart or not growth.statistics.any(axis=0).all():
            return None
        return np.eye(self.classes)[y] if self.classes else y

    @cached_property
    def predictions(self) -> Finding | None:
        """Compare with the tree that is shown. Search the valid trees unless that is one of them."""
        if not self._said or not (judged := self._judged_queries()).any():
            return None
        at, said = self.at[judged], {name: values[judged] for name, values in self._said.items()}
        # A leaf that holds only rows of weight zero is not judged, but its 0/0 must not reach a query.
        for name, values in said.items():
            if not np.isfinite(values).all():
                return holds(False, "finite numbers", values, f"the {name}")
        if "tree" in self.output:
            finding = self._compare(self._shown_values(at), said, OF_ITS_TREE)
            if (finding and not finding.passed) or not self._structure or self._structure.passed:
                return finding

        own = self._own_targets(at)
        if own is not None and (found := self._compare(own, said, OF_ANY_TREE)) and found.passed:
            return found

        def fits(value: Floats, queries: Ints) -> bool:
            numbers = said.get("probabilities" if self.classes else "predictions")
            if self.has_medians and numbers is not None:
                value = np.clip(numbers[queries[:1]], *value)
            if (
                numbers is not None
                and not (np.abs(numbers[queries] - value) <= self.growth.value_budget).all()
            ):
                return False
            labelled = self.classes and "predictions" in said
            return not (labelled and self._wrong_labels(value, said["predictions"][queries]).any())

        try:
            return self._compare(self.valid_trees.values(at, fits), said, OF_ANY_TREE)
        except (TooManyTrees, RecursionError):
            return None

    @cached_property
    def everything(self) -> Finding | None:
        structure = self._structure if "tree" in self.output else None
        return (
            structure if structure and not structure.passed else first_failure([structure, self.predictions])
        )


class Id3Certificate(TreeCertificate):
    @cached_property
    def _tree(self) -> MultiwayCertificate:
        return MultiwayCertificate(self.output["tree"], self.growth)

    @cached_property
    def valid_trees(self) -> ValidTrees:
        return ValidTrees(self.growth, self.zero_gain, best_branchings)

    @cached_property
    def best_splits(self) -> Finding:
        return self._tree.best_splits(self.zero_gain)

    @cached_property
    def complete(self) -> Finding:
        return self._tree.complete(self.zero_gain)

    @cached_property
    def leaf_values(self) -> Finding:
        return self._tree.leaf_values()

    def _judged_queries(self) -> NDArray[np.bool_]:
        if self.trial.conventions["unseen_value"] == "majority":
            return np.ones(len(self.at), dtype=bool)
        return always_answerable(self.trial["X"], self.trial["y"], self.at.astype(np.int64))

    def _shown_values(self, at: Floats) -> Floats:
        return self._tree.values(at)


class PrunedCertificate(TreeCertificate):
    @cached_property
    def _pruning(self) -> Pruning:
        price = self.trial["penalty"] * self.growth.unit
        if self.trial.conventions["leaf_loss"] == "impurity":
            return Pruning(lambda counts: -self.growth.score(counts), price)
        return Pruning(lambda counts: counts.sum(axis=0) - counts.max(axis=0), price)

    @cached_property
    def valid_trees(self) -> ValidTrees:
        return ValidTrees(self.growth, self.zero_gain, pruning=self._pruning)

    @cached_property
    def complete(self) -> Finding | None:
        """Judge that no branch would be cheaper as a leaf, and no leaf as a branch."""
        nodes, tree, growth = self.nodes, self.nodes.tree, self.growth
        as_leaf = self._pruning.loss(nodes.sums) + self._pruning.price
        costs = as_leaf.copy()
        for node in tree.order[::-1][nodes.is_split[tree.order[::-1]]]:
            costs[node] = costs[tree.left[node]] + costs[tree.right[node]]
            if costs[node] > as_leaf[node] + growth.gain_budget:
                return self._too_dear(node, "a leaf", as_leaf[node], costs[node])
        try:
            for node in np.flatnonzero(nodes.is_leaf).tolist():
                cost, split = self.valid_trees.dearest(nodes.rows(node), 0)
                if split:
                    return self._too_dear(node, "a branch", cost, costs[node])
        except (TooManyTrees, RecursionError):
            return None
        return PASSED

    def _too_dear(self, node: int, better: str, least: float, cost: float) -> Finding:
        expected = f"at most {least / self.growth.unit:.6g}, as {better}"
        return holds(
            False, expected, cost / self.growth.unit, f"the cost of {self.nodes.tree.describe(node)}"
        )
