"""Audits a sum of trees, by replaying its rounds on the gradients that its own earlier trees leave."""

import numpy as np

from mlconform.engine.audit.audit import OTHER_DATA, Audit
from mlconform.engine.audit.changes import Changes
from mlconform.engine.audit.growing import CHANGED, finish, in_words, left_open
from mlconform.engine.audit.other_data import Tally
from mlconform.engine.audit.other_rounds import Replayed, weigh_rounds
from mlconform.engine.audit.rounds import Booster
from mlconform.numerics.arrays import Floats
from mlconform.text import counted


def _replayed(booster: Booster) -> tuple[Floats, list[Replayed]]:
    """Return the model's scores, and what was found of each tree."""
    audit, z, replayed = booster.audit, booster.first_scores(booster.starts[0]), []
    for number, scores, rounds in booster.rounds(z):
        nodes, where, leaf = rounds[0].nodes, f"in tree {number}", rounds[0].right_values()[1]
        tally = Tally(audit.fit.answer["trees"][number], nodes, nodes.sums[0])
        replayed.append(Replayed(tally, "" if leaf.passed else in_words(audit, leaf, where)))
        if not audit.failed:
            found = (next((each for each in one.splits() if not each.passed), None) for one in rounds)
            first = next(found)
            if first and all(found):
                audit.fail(in_words(audit, first, where))
        scores += nodes.tree.value[nodes.leaves]
    return z, replayed


def _mended(booster: Booster) -> Floats:
    """Small errors in the leaves add up, so fill the same trees as they should have been filled."""
    z = booster.first_scores(booster.starts[1])
    for _, scores, rounds in booster.rounds(z):
        scores += rounds[0].right_values()[0][rounds[0].nodes.leaves]
    return z


def _sum_only(booster: Booster) -> Floats:
    audit, deepest = booster.audit, booster.problem["growth"]["max_depth"] or np.inf
    z = booster.first_scores(booster.starts[0])
    for number in range(len(booster.trees)):
        audit.progress("adding up the trees", number, len(booster.trees))
        tree = booster.shown(number)
        z[number % booster.outputs] += tree.value[booster.columns.leaves(tree)]
        if tree.depth.max() > deepest and not audit.failed:
            audit.fail(
                f"Tree {number} has the depth {tree.depth.max()}, and should have at most {deepest}.", CHANGED
            )
    audit.report.checked.append("the number and the depth of the trees")
    audit.leave_open(
        f"the splits and leaves: with {booster.problem['unseen']}, it is not known which rows each tree saw"
    )
    return z


@np.errstate(all="ignore")
def audit_boosting(audit: Audit) -> None:
    problem = audit.fit.problem
    booster = Booster(audit)
    rounds, inexact, replayed = len(booster.trees) // booster.outputs, "", list[Replayed]()
    if (offset := audit.data.offset) is not None:
        said = np.reshape(audit.fit.shown["scores"], (len(audit.asked), -1))
        audit.fit.shown["scores"] = said - booster.starts[0] + offset[audit.asked]
    if problem["rounds"] and rounds < problem["rounds"]:
        audit.fail(f"The model has {counted(rounds, 'round')}, and should have {problem['rounds']}.", CHANGED)
    if "unseen" in problem:
        own = best = _sum_only(booster)
    else:
        own, replayed = _replayed(booster)
        inexact = next((each.wrong_leaf for each in replayed if each.wrong_leaf), "")
        if not np.allclose(*booster.starts, rtol=booster.unit, atol=booster.unit * np.abs(booster.y).max()):
            inexact = "The scores start at {}, and should start at {}.".format(*booster.starts)
        best = _mended(booster) if inexact else own
        audit.report.checked.append(
            f"every split and leaf of {counted(len(booster.trees), 'tree')}, on every row"
        )
        audit.report.unchecked += left_open(problem["growth"]) + _left_open(problem)
    wrong_split, link = audit.failed, booster.link()
    doubt = booster.unit * float(np.abs(best).max())
    changes = Changes(link, doubt, float(np.ptp(booster.y)), scores_matter=link.quantity == "probability")
    changes.add(slice(0, own.shape[1]), own.T, best.T)
    audit.conclude(changes, own.T[audit.asked], best.T[audit.asked])
    unknown = (wrong_split or "unseen" in problem) and not audit.report.cause and not changes.is_material
    mostly_off = 2 * sum(bool(each.wrong_leaf) for each in replayed) > len(replayed)
    finish(audit, inexact, unknown, lambda: OTHER_DATA if mostly_off else CHANGED)
    if audit.may_excuse and replayed:
        weigh_rounds(booster, replayed)


def _left_open(problem: dict[str, object]) -> list[str]:
    gaps = {
        "the bins: a split need only beat the thresholds that the model uses anywhere": problem.get("bins"),
        "min_data_in_leaf, which LightGBM only estimates": problem.get("least_rows_by_curvature"),
        "whether a pruned leaf would have paid as a branch of several splits": problem.get("prunes"),
    }
    return [what for what, applies in gaps.items() if applies]
