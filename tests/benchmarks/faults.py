"""The share of the subtle faults in tests/faults that the suite catches, beside scikit-learn's checks."""

import sys
import warnings
from collections import Counter
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parents[1]))

import mlconform
from faults import all_faults

OUTCOMES = ("core", "robust", "missed")
BATCHES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


def outcome(fault):
    """Return the level that catches the fault, with the case, and the error if the call gave no answer."""
    for level in ("core", "robust"):
        if seen := fault.caught(level):
            return level, f"{seen.case.id} {seen.problem}"
    return "missed", ""


@cache
def failed_checks(estimator):
    from sklearn.utils.estimator_checks import check_estimator

    model = estimator()
    if "n_estimators" in model.get_params():
        # scikit-learn shrinks its own ensembles like this before it checks them.
        model.set_params(n_estimators=5)
    with warnings.catch_warnings(action="ignore"):
        results = check_estimator(model, on_fail=None, on_skip=None)
    return {result["check_name"] for result in results if result["status"] == "failed"}


def print_causes(fault):
    """Show the true cause beside those that a check names for the fault, and not for its parent."""
    own, parents = (
        mlconform.check(one, fault.operation).failures for one in (fault.implementation, fault.parent)
    )
    known = {(failure.requirement, failure.cause) for failure in parents}
    print(f"    true: {fault.true_cause}")
    for failure in own:
        if (failure.requirement, failure.cause) not in known:
            print(f"    {failure.requirement}: {failure.cause or 'no cause'}")


def print_shares(title, outcomes):
    counts = Counter(outcomes)
    shares = (f"{name} {counts[name]:3} ({counts[name] / counts.total():4.0%})" for name in OUTCOMES)
    print(f"{title:28}{counts.total():4} faults:  {'   '.join(shares)}")


@click.command(help=__doc__)
@click.option("--only", default="*", help="A glob over OPERATION-FAULT.")
@click.option("--batch", type=click.Choice(BATCHES), help="Run this batch alone.")
@click.option("--check-estimator", is_flag=True, help="Run that too on the estimators.")
@click.option("--causes", is_flag=True, help="Also print the causes that a check names.")
def main(only, batch, check_estimator, causes):
    now = {}
    for fault in all_faults():
        if fnmatch(fault.name, only) and batch in (None, fault.batch):
            now[fault], how = outcome(fault)
            print(f"{fault.name:68}{fault.first_try:8}{now[fault]:8}{how}", flush=True)
            if causes and fault.true_cause:
                print_causes(fault)
    estimators = [fault for fault in now if hasattr(fault.parent, "get_params")]
    batches = {f"{name.title()} batch": [fault for fault in now if fault.batch == name] for name in BATCHES}
    for title, faults in {**batches, "All": list(now), "Estimators": estimators}.items():
        if faults:
            print_shares(f"{title}, at first try", [fault.first_try for fault in faults])
            print_shares(f"{title}, now", [now[fault] for fault in faults])
    if check_estimator:
        caught = 0
        for fault in estimators:
            failed = failed_checks(fault.implementation) - failed_checks(fault.parent)
            caught += bool(failed)
            print(f"{fault.name:68}{', '.join(sorted(failed)) or 'missed'}", flush=True)
        print(f"check_estimator catches {caught} of {len(estimators)}")


if __name__ == "__main__":
    main()
