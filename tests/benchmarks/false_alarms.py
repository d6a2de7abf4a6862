"""Runs every implementation in tests/right through the core cases of many seeds, and retells them.

None may fail. Seeds are taken in order, so a run that is stopped early reports on those that it finished.
"""

import sys
import time
from collections import Counter, defaultdict
from fnmatch import fnmatch
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parents[1]))

from mlconform.chapters import load
from mlconform.document.spec import spec
from mlconform.engine import pairs, twins
from mlconform.engine.cases import cases_of
from mlconform.engine.retelling.retell import retell
from right import all_right
from support import run_of

KINDS = ("numerical", "statistical")
LADDER_SECONDS = 0.2


def is_fit(operation):
    return "y" in spec().signatures[operation].arguments and operation != "mlp_gradient"


def kind_of(operation, finding):
    """A test of chance has no budget. Only random answers and the choice among tied errors get one."""
    by_chance = load(operation).is_random or operation == "select_hyperparameter"
    return KINDS[by_chance and finding.budget is None]


def sweep(only, task):
    """Return the number of runs, the alarms, and the worst passing finding of each kind."""
    operation, seed = task
    families = {family.name for family in load(operation).families} | load(operation).descent_families.keys()
    families.update(pairs.FAMILIES, [twins.FAMILY])
    # The examples and the exhaustive cases are the same for every seed.
    drawn = [case for case in cases_of(load(operation), seed) if not seed or case.family in families]
    chosen = [one for one in all_right() if one.operation == operation and fnmatch(one.name, only)]
    alarms, worst = {}, dict.fromkeys(KINDS, (0.0, ""))
    for one in chosen:
        run = run_of(operation, one.implementation, one.declare, "core", drawn)
        retell(run, LADDER_SECONDS, seed)
        for told in (told for told in run.retold if told.requirement in run.selected):
            if not told.finding.passed:
                alarms.setdefault(one.name, f"{one.name}: {told.requirement} {told.cause}, seed {seed}")
        for seen in run.calls:
            for rule, finding in seen.findings(run.conventions).items():
                where = f"{one.name}: {rule} on {seen.case.id}, seed {seed}"
                if not finding.passed:
                    alarms.setdefault(one.name, f"{where}, ratio {finding.ratio:.3g} {finding.error}")
                else:
                    kind = kind_of(operation, finding)
                    worst[kind] = max(worst[kind], (finding.ratio, where))
    return operation, len(chosen), list(alarms.values()), worst


@click.command(help=__doc__)
@click.option("--seeds", default=100, help="Seeds for closed forms. Fits get a fifth as many.")
@click.option("--first", default=0, help="The first seed.")
@click.option("--only", default="*", help="A glob over OPERATION-IMPLEMENTATION.")
@click.option("--jobs", default=1, help="Processes.")
@click.option("--minutes", default=float("inf"), help="Stop after this long.")
def main(seeds, first, only, jobs, minutes):
    operations = dict.fromkeys(one.operation for one in all_right() if fnmatch(one.name, only))
    tasks = [
        (name, first + (step // 5 if is_fit(name) else step))
        for step in range(seeds)
        for name in operations
        if not is_fit(name) or step % 5 == 0
    ]
    deadline, finished, runs, alarms = time.monotonic() + 60 * minutes, Counter(), 0, 0
    worst = defaultdict(lambda: (0.0, ""))
    with Pool(jobs) as pool:
        for operation, count, raised, ratios in pool.imap(partial(sweep, only), tasks):
            finished[operation] += 1
            runs, alarms = runs + count, alarms + len(raised)
            for alarm in raised:
                print("ALARM", alarm, flush=True)
            for kind, ratio in ratios.items():
                key = kind, spec().signatures[operation].chapter
                worst[key] = max(worst[key], ratio)
            if time.monotonic() > deadline:
                break
    for (kind, chapter), (ratio, where) in sorted(worst.items()):
        if ratio:
            print(f"{kind:12}{chapter:21}{ratio:<9.2g}{where}")
    for title, fits in (("closed forms", False), ("fits", True)):
        if counts := [finished[name] for name in operations if is_fit(name) == fits]:
            print(f"{min(counts)} seeds finished for {title}")
    print(f"{alarms} alarms in {runs} runs")
    raise SystemExit(bool(alarms))


if __name__ == "__main__":
    main()
