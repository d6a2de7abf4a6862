"""A tree that is shown is judged node by node. Predictions alone must be those of some valid tree."""

from mlconform.chapters.common import is_weighted
from mlconform.chapters.trees.operations import (
    decision_tree,
    id3_tree,
    is_absolute,
    is_plain,
    limits_depth,
    limits_gain,
    limits_size,
    prune_tree,
    regression_tree,
)
from mlconform.oracles.trees.certificate import Id3Certificate, PrunedCertificate, TreeCertificate
from mlconform.vocabulary.operation import Judge, Predicate


def _judge(kind: type[TreeCertificate], aspect: str, needs_tree: bool = False) -> Judge:
    return lambda trial: (
        None if needs_tree and "tree" not in trial.output else getattr(trial.once(kind), aspect)
    )


def _unless_absolute(predicate: Predicate) -> Predicate:
    return lambda inputs: predicate(inputs) and not is_absolute(inputs)


for _fit, _kind in (
    (id3_tree, Id3Certificate),
    (decision_tree, TreeCertificate),
    (regression_tree, TreeCertificate),
    (prune_tree, PrunedCertificate),
):
    _complete = "least_cost" if _fit is prune_tree else "no_split_left"
    _fit.check("best_split", when=is_plain)(_judge(_kind, "best_splits", needs_tree=True))
    _fit.check(_complete, when=is_plain)(_judge(_kind, "complete", needs_tree=True))
    _fit.check("leaves", when=is_plain)(_judge(_kind, "leaf_values", needs_tree=True))
    _fit.check("predictions", when=is_plain)(_judge(_kind, "predictions"))
    if _fit is not prune_tree:
        _fit.check("max_depth", when=_unless_absolute(limits_depth))(_judge(_kind, "everything"))
        _fit.check("min_gain", when=_unless_absolute(limits_gain))(_judge(_kind, "everything"))

_everything = _judge(TreeCertificate, "everything")
for _fit in (decision_tree, regression_tree):
    _fit.check("min_samples", when=_unless_absolute(limits_size))(_everything)
    _fit.check("row_weights", when=_unless_absolute(is_weighted))(_everything)
    _fit.check("offset", families=["offset"])(_everything)
    _fit.check("scales", families=["scale"])(_everything)

regression_tree.check("absolute_error", when=is_absolute)(_everything)
decision_tree.check("missing_classes", families=["missing_classes"])(_everything)
