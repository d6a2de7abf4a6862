"""Mutates the reference with mutmut's operators, and judges each mutant with the default cases and checks.

A mutant runs in a forked process, and its run ends at the first failure that no open choice explains.
"""

import gc
import importlib
import inspect
import json
import multiprocessing
import os
import pkgutil
import re
import resource
import signal
import sys
import textwrap
import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).parents[1]))

import click
import libcst
import numpy as np
from mutmut.mutation.file_mutation import create_mutations, deep_replace

import mlconform_reference
from mlconform.chapters import load
from mlconform.document.examples import reference_functions
from mlconform.document.spec import spec
from mlconform.targets.in_process import InProcess
from mlconform.targets.protocol import Returned
from support import cases, first_rejection

REASONS = Path(__file__).with_name("survivors.toml")
OUTCOMES = Path(__file__).parents[2] / ".cache" / "mutants.json"
# The slowest call of the reference takes a hundredth of this.
HANG_SECONDS = 4
MEMORY_BYTES = 4 * 2**30
# A mutant that serves one operation, and changes nothing on its default cases, is also compared on these.
OTHER_SEEDS = (1, 2)
REJECTIONS = ("core", "robust", "hung or crashed")
UNEXPLAINED = {"right": False, "reason": "UNEXPLAINED"}


@dataclass
class Mutant:
    name: str
    function: object
    definition: libcst.FunctionDef
    mutation: object

    def install(self):
        changed = deep_replace(self.definition, self.mutation.original_node, self.mutation.mutated_node)
        namespace = dict(self.function.__globals__)
        # Only inside a class does a method that calls super() compile to code that fits it.
        exec("class Owner:\n" + textwrap.indent(libcst.Module([changed]).code, "    "), namespace)
        mutated = vars(namespace["Owner"])[self.definition.name.value]
        for part in ("__code__", "__defaults__", "__kwdefaults__"):
            setattr(self.function, part, getattr(mutated, part))


def functions_of(module):
    owners = [module, *(value for value in vars(module).values() if inspect.isclass(value))]
    found = (inspect.unwrap(value) for owner in owners for value in vars(owner).values() if callable(value))
    return [f for f in found if inspect.isfunction(f) and f.__code__.co_filename == module.__file__]


def mutants_of(function):
    # mutmut passes over decorated functions, and a message is no result.
    source = re.sub(r"^@.*\n", "", textwrap.dedent(inspect.getsource(function)), flags=re.MULTILINE)
    source = re.sub(
        r"raise (\w+)\((?:.*\)|\n(?:.*\n)*? +\))( from \w+)?$", r"raise \1", source, flags=re.MULTILINE
    )
    module, mutations, *_ = create_mutations("reference.py", source)
    seen = Counter()
    for mutation in mutations:
        nodes = (mutation.original_node, mutation.mutated_node)
        change = " -> ".join(" ".join(module.code_for_node(node).split()) for node in nodes)
        seen[change] += 1
        place = f"{function.__module__.rpartition('.')[2]}.{function.__qualname__}"
        yield Mutant(
            f"{place}: {change}" + f" #{seen[change]}" * (seen[change] > 1),
            function,
            module.body[0],
            mutation,
        )


def answers(operation, seed, step=1):
    target = InProcess.of(reference_functions()[operation], operation)
    return target.stream(operation, [case.inputs for case in cases(operation, seed)[::step]])


def record_originals():
    """Return the reference's answers, and the operations that reach each function."""
    originals, users = {}, defaultdict(list)
    for operation in spec().signatures:
        load(operation)
        for seed in (0, *OTHER_SEEDS):
            cases(operation, seed)
        reached = set()
        sys.settrace(lambda frame, event, argument, reached=reached: reached.add(frame.f_code))
        originals[operation, 0] = list(answers(operation, 0))
        sys.settrace(None)
        originals |= {(operation, seed): list(answers(operation, seed)) for seed in OTHER_SEEDS}
        for code in reached:
            users[code].append(operation)
    return originals, users


def distance(first, second):
    """Return 0 for equal results, 1 if they differ by rounding, and 2 if by more."""
    if isinstance(first, Returned) and isinstance(second, Returned):
        return 2 if first.changed != second.changed else distance(first.output, second.output)
    if first == second:
        return 0
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys():
        return max(distance(first[key], second[key]) for key in first)
    try:
        a, b = np.array(first, dtype=float), np.array(second, dtype=float)
    except (TypeError, ValueError):
        return (
            max(map(distance, first, second)) if isinstance(first, list) and len(first) == len(second) else 2
        )
    if a.shape != b.shape:
        return 2
    scale = np.abs(a[np.isfinite(a)]).max(initial=0)
    return 0 if np.array_equal(a, b, True) else 1 if np.allclose(a, b, 0, 1e-9 * scale + 1e-14, True) else 2


def watched(outcomes):
    for outcome in outcomes:
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        yield outcome


def outcome_of(mutant, operations):
    mutant.install()
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    changed = False
    # The input checks serve every operation, so a sample of each one's cases is thousands of calls.
    step = 16 if mutant.name.startswith("_inputs") else 1
    for operation in operations:
        gaps = map(distance, ORIGINALS[operation, 0][::step], watched(answers(operation, 0, step)))
        if first := next(filter(None, gaps), 0):
            signal.setitimer(signal.ITIMER_PROF, 5 * HANG_SECONDS)
            if rejection := first_rejection(operation, reference_functions()[operation]):
                return rejection.case.level
            changed = changed or first == 2 or 2 in gaps
    others = [(name, seed) for name in operations for seed in OTHER_SEEDS] * (len(operations) == 1)
    changed = changed or any(2 in map(distance, ORIGINALS[key], watched(answers(*key))) for key in others)
    return "survived" if changed else "same"


def judge(index):
    mutant = MUTANTS[index]
    reading, writing = os.pipe()
    if not (child := os.fork()):
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        try:
            outcome = outcome_of(mutant, USERS[mutant.function.__code__])
        except Exception as error:
            outcome = f"fault of the suite: {error!r} {getattr(error, '__notes__', '')}"
        os.write(writing, outcome.encode()[:1000])
        os._exit(0)
    os.close(writing)
    os.waitpid(child, 0)
    with os.fdopen(reading) as pipe:
        return mutant.name, pipe.read() or "hung or crashed"


def group_of(name, groups):
    for group in groups:
        if any(re.fullmatch(re.escape(pattern).replace(r"\*", ".*"), name) for pattern in group["mutants"]):
            return group
    return UNEXPLAINED


def summarise(outcomes):
    groups, tally, right = tomllib.loads(REASONS.read_text())["group"], Counter(outcomes.values()), 0
    for name, outcome in outcomes.items():
        if outcome == "survived":
            group = group_of(name, groups)
            right += group["right"]
            click.echo(f"{name}\n    {'Right' if group['right'] else 'Missed'}. {group['reason']}")
    rejected, changing = sum(tally[outcome] for outcome in REJECTIONS), len(outcomes) - tally["same"]
    click.echo(f"{len(outcomes)} mutants: {dict(tally)}")
    click.echo(f"Rejected {rejected} of the {changing} that change a result: {rejected / changing:.2%}")
    click.echo(f"Leaving out {right} that give another right answer: {rejected / (changing - right):.2%}")


@click.command(help=__doc__)
@click.option("--only", default="", help="A regular expression for the mutants to run, such as '^trees'.")
@click.option("--resume", is_flag=True, help="Keep the last run's rejections and its unchanged mutants.")
@click.option("--jobs", default=2)
def main(only, resume, jobs):
    global ORIGINALS, USERS, MUTANTS
    ORIGINALS, USERS = record_originals()
    names = [
        module.name for module in pkgutil.iter_modules(mlconform_reference.__path__, "mlconform_reference.")
    ]
    functions = [f for name in names for f in functions_of(importlib.import_module(name))]
    MUTANTS = [mutant for function in dict.fromkeys(functions) for mutant in mutants_of(function)]
    earlier = json.loads(OUTCOMES.read_text()) if (resume or only) and OUTCOMES.exists() else {}
    outcomes = {mutant.name: earlier[mutant.name] for mutant in MUTANTS if mutant.name in earlier}
    settled = (*REJECTIONS, "same") * resume
    due = [
        i for i, m in enumerate(MUTANTS) if re.search(only, m.name) and outcomes.get(m.name) not in settled
    ]
    due.sort(key=lambda index: len(USERS[MUTANTS[index].function.__code__]))
    OUTCOMES.parent.mkdir(exist_ok=True)
    gc.freeze()
    with multiprocessing.get_context("fork").Pool(jobs) as pool:
        for done, (name, outcome) in enumerate(pool.imap_unordered(judge, due), 1):
            outcomes[name] = outcome
            if done % 50 == 0 or done == len(due):
                OUTCOMES.write_text(json.dumps(outcomes, indent=0))
                click.echo(f"{done} of {len(due)}", err=True)
    summarise(outcomes)


if __name__ == "__main__":
    main()
