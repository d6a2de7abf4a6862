"""Reads a booster's answers, and holds those after each round to the ensemble as it then stood."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from mlconform.document.spec import spec
from mlconform.oracles.boosting.sums import Scores
from mlconform.oracles.boosting.votes import Vote
from mlconform.vocabulary.findings import Finding, Malformed, first_failure, holds
from mlconform.vocabulary.inputs import queries_of
from mlconform.vocabulary.operation import Inputs, Trial
from mlconform.vocabulary.shapes import read_output

State = TypeVar("State", Vote, Scores)


def _is_wide(value: Any) -> bool:
    return isinstance(value, list) and len(value) > 1


def read_answers(output: Any, inputs: Inputs) -> Any:
    """Take a bare list for the predictions, and a table under the name of its vector."""
    if isinstance(output, list):
        return {"predictions": output}
    if not isinstance(output, dict):
        return output
    record = dict(output)
    for name in ("scores", "probabilities"):
        # A table of one row is a vector on its side, unless there is only one query.
        table, queries = record.get(name), len(queries_of(inputs))
        if isinstance(table, list) and len(table) == queries and _is_wide(table[0]):
            record[f"class_{name}"] = record.pop(name)
    if _is_wide(record.get("initial_score")):
        record["initial_scores"] = record.pop("initial_score")
    if isinstance(trees := record.get("trees"), list) and all(isinstance(own, list) for own in trees):
        record["trees"] = [tree for own in trees for tree in own]
    return record


def _stages(trial: Trial) -> list[Trial]:
    staged = trial.output["staged"]
    if not isinstance(staged, list):
        raise Malformed("the field staged should be a list with the answers after each round")
    summed = "newton_boosting" if "penalty" in trial else "gradient_boosting"
    signature = spec().signatures[summed if "loss" in trial else "adaboost"]
    # Some begin with the answers before the first round.
    records = (read_answers(stage, trial.inputs) for stage in staged[len(staged) == trial["rounds"] + 1 :])
    return [
        Trial(
            trial.inputs,
            read_output(signature, trial.inputs, record),
            trial.conventions,
            trial.level,
            material_only=trial.material_only,
        )
        for record in records
    ]


def along_the_way(
    trial: Trial, last: State, judge: Callable[[Trial, State], Finding | None]
) -> Finding | None:
    """Judge the answers against the whole ensemble, and then those of each stage against its first rounds."""

    def findings() -> Iterator[Finding | None]:
        yield judge(trial, last)
        if "staged" not in trial.output:
            return
        stages, states = trial.once(_stages), [last]
        while earlier := states[-1].earlier:
            states.append(earlier)
        # Rounds that add nothing may be left out, or not.
        if len(stages) > trial["rounds"]:
            yield holds(False, trial["rounds"], len(stages), "the number of stages")
        for number, stage in enumerate(stages, 1):
            state = last if number == len(stages) else states[max(len(states) - 1 - number, 0)]
            found = judge(stage, state)
            if found and not found.passed:
                yield replace(found, what=f"after round {number} of the staged answers, {found.what}")

    return first_failure(findings())
