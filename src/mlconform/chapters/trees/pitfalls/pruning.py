"""Mistakes in pruning."""

from mlconform.chapters.trees.operations import prune_tree
from mlconform.chapters.trees.pitfalls.thresholds import BOTH_GINI, answer, stopping
from mlconform.numerics.arrays import Floats, Ints
from mlconform_reference import trees as right
from mlconform_reference._inputs import Record


@prune_tree.pitfall("least_cost", "predictions")
def price_against_counts(X: Floats, y: Ints, penalty: float, queries: Floats) -> Record:
    """The price is weighed against the number of errors, not their rate.

    It then acts n times more weakly.
    """
    return right.prune_tree(X, y, penalty / len(y), queries=queries)


@prune_tree.pitfall("least_cost", "predictions")
def price_for_each_node(X: Floats, y: Ints, penalty: float, queries: Floats) -> Record:
    """Every node is charged, not every leaf.

    A split adds two nodes but only one leaf, so this doubles the price.
    """
    return right.prune_tree(X, y, 2 * penalty, queries=queries)


@prune_tree.pitfall("least_cost", "predictions")
def stopped_early(X: Floats, y: Ints, penalty: float, queries: Floats) -> Record:
    """Growth stops at the first split that does not pay for itself.

    A weak split may lead to strong ones. Grow the whole tree, and prune from the bottom up.
    """
    return stopping(lambda split: split.gain / len(y) < penalty, X, y, queries)


@prune_tree.pitfall("best_split")
def grown_by_gini_alone(X: Floats, y: Ints, penalty: float, queries: Floats, criterion: str) -> Record:
    """The full tree is grown under Gini even when entropy is asked for.

    Pruning only removes splits, so those that remain must be the best under the criterion.
    """
    return right.prune_tree(X, y, penalty, criterion=BOTH_GINI[criterion], queries=queries)


@prune_tree.pitfall("leaves", "predictions")
def leaf_of_a_child(X: Floats, y: Ints, penalty: float, queries: Floats) -> Record:
    """A pruned branch keeps the value of one of its old leaves.

    The new leaf stands for all the rows of the branch, so count them again.
    """
    tree = right.prune_tree(X, y, penalty)["tree"]
    tree["value"][right.tree_leaves(tree, X)] = right.decision_tree(X, y)["probabilities"]
    return answer(tree, queries)
