"""Mutates the mathematics that the spec displays, and counts the false mutants that are rejected.

Random numbers tell the false mutants from true ones, and take no part in rejecting them. A mutated theorem
is rejected if the prover refuses it. A mutated formula is rejected if a theorem, a printed number or the
reference then disagrees with it.
"""

import argparse
import ast
import multiprocessing
import os
import random
import re
import signal
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parents[1]))

import numpy as np
from msgspec.structs import replace

from in_numbers import TOLERANCE, UNDEFINED, Point, array, everything_claimed, verdict
from mlconform.document.blocks import TheoremBlock
from mlconform.document.claims import CHECKED_TEXT
from mlconform.document.examples import CHECKED_NUMBER, agrees, evaluate, reference_functions
from mlconform.document.formulas import Formula, formula_lines, formula_sources
from mlconform.document.proofs import gaps
from mlconform.document.spec import spec
from support import first_rejection

POINTS = 60
CPU_SECONDS = 10
BOUNDS = {"<=": [">=", "<"], ">=": ["<=", ">"], "<": [">"], ">": ["<"], "==": ["<", ">"]}
EDITS = [
    ("sign", r"(?<= )[-+](?= )", lambda sign: ["+" if sign == "-" else "-"]),
    ("sign", r"(?<![\w)\]])-(?=[\w(])", lambda _: [""]),
    ("bound", r"(?<= )([<>=]=|[<>])(?= )", BOUNDS.get),
    ("bound", r"(?<=range\()(?=len|[a-zA-Z]\))", lambda _: ["1, "]),
    ("constant", r"(?<!\w)\d+\b", lambda digits: [str(int(digits) + 1)]),
    ("index", r"(?<=[\w\])]\[)[a-zA-Z](?=\])", lambda letter: ["0", *"ijk".replace(letter, "")]),
]


@dataclass(frozen=True)
class Mutant:
    kind: str
    owner: str
    excerpt: str
    mutated: TheoremBlock | str


def edited(text, spans):
    """Yield (kind, new text, excerpt) for each single edit inside the spans."""
    for start, end in spans:
        for kind, pattern, replacements in EDITS:
            for match in re.compile(pattern).finditer(text, start, end):
                for new in replacements(match[0]):
                    if not new.isalpha() or re.search(rf"\b{new}\b", text[start:end]):
                        before, after = text[: match.start()], text[match.end() :]
                        excerpt = f"{before[start:][-40:]}«{match[0]}→{new}»{after[: end - match.end()][:40]}"
                        yield kind, before + new + after, excerpt


def mutants_of_theorem(theorem):
    def mutants(text, spans, field, rebuild=lambda new: new):
        for kind, new, excerpt in edited(text, spans or [(0, len(text))]):
            yield Mutant(kind, theorem.id, excerpt, replace(theorem, **{field: rebuild(new)}))

    if spans := [match.span("text") for match in CHECKED_TEXT.finditer(theorem.text)]:
        yield from mutants(theorem.text, spans, "text")
    yield from mutants(
        theorem.steps, [m.span() for m in re.finditer(r"(?m)^[^#\n]+", theorem.steps)], "steps"
    )
    for name, text in theorem.where.items():
        yield from mutants(text, None, "where", lambda new, name=name: {**theorem.where, name: new})
    for field in ("claims", "assume"):
        texts = getattr(theorem, field)
        for at, text in enumerate(texts):
            yield from mutants(text, None, field, lambda new, t=texts, at=at: [*t[:at], new, *t[at + 1 :]])


def mutants_of(chapter):
    for line in (line for body in chapter.bodies("formula") for line in formula_lines(body)):
        for kind, new, excerpt in edited(line, [(line.index(" = ") + 3, len(line))]):
            yield Mutant(kind, line.partition("(")[0], excerpt, new)
    for theorem in chapter.theorems:
        yield from mutants_of_theorem(theorem)


def ranks(name):
    """Return how many indices each argument of a formula takes."""
    formula = Formula.parse(formula_sources()[name])
    found = dict.fromkeys((argument.id for argument in formula.head.args), 0)

    def note(node, rank):
        if isinstance(node, ast.Subscript):
            note(node.value, rank + 1)
        elif isinstance(node, ast.Name) and node.id in found:
            found[node.id] = max(found[node.id], rank)

    for node in ast.walk(formula.body):
        note(node, 0)
        if isinstance(node, ast.Call) and (node.func.id == "len" or node.func.id in formula_sources()):
            for argument, rank in zip(node.args, [1] if node.func.id == "len" else ranks(node.func.id)):
                note(argument, rank)
    return list(found.values())


def truth_of_formula(name, line):
    """A definition is false if it gives other values."""
    right, wrong = Point({}), Point({}, sources={**formula_sources(), name: line})
    draw, outcomes, shapes = random.Random(0), set(), [[3] * rank for rank in ranks(name)]
    for _ in range(POINTS):
        arguments = [array(draw.choice(["real", "unit", "count", "bit"]), shape, draw) for shape in shapes]
        values = []
        for point in (right, wrong):
            try:
                values.append(np.asarray(point.call(name, arguments)))
            except UNDEFINED:
                break
        if len(values) == 2:
            if values[0].shape != values[1].shape or np.any(abs(values[0] - values[1]) > TOLERANCE):
                return "false"
            outcomes.add("true")
    return "true" if outcomes else "meaningless"


def truth(mutant):
    if isinstance(mutant.mutated, str):
        return truth_of_formula(mutant.owner, mutant.mutated)
    old, new = spec().theorems[mutant.owner], mutant.mutated
    same_setting = (old.where, old.assumptions) == (new.where, new.assumptions)
    unchanged = everything_claimed(old) if same_setting else []
    return verdict(new, [claim for claim in everything_claimed(new) if claim not in unchanged], POINTS)[0]


def objections(mutant):
    if not isinstance(mutant.mutated, str):
        yield from gaps(mutant.mutated)
        return
    sources = formula_sources()
    sources[mutant.owner] = mutant.mutated
    affected = [mutant.owner]
    for name in affected:
        affected += [other for other, line in sources.items() if f"{name}(" in line and other not in affected]
    mentions = re.compile(rf"\b({'|'.join(affected)})\(").search
    for chapter in spec().chapters.values():
        for printed, expression in CHECKED_NUMBER.findall(chapter.text):
            if mentions(expression) and not agrees(printed, evaluate(expression)):
                yield printed
    for theorem in spec().theorems.values():
        if mentions(repr(theorem)):
            yield from gaps(theorem)
    for name, signature in spec().signatures.items():
        if {name, *signature.block.formulas} & set(affected) and first_rejection(
            name, reference_functions()[name]
        ):
            yield name


def fate(mutant):
    """An error fails the tests too. Running out of time does not count."""

    def judge():
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
        try:
            os._exit(int(next(objections(mutant), None) is not None))
        except Exception:
            os._exit(1)

    # A process of its own keeps a mutated formula out of every cache.
    child = multiprocessing.get_context("fork").Process(target=judge)
    child.start()
    child.join()
    return {0: "survives", 1: "rejected"}.get(child.exitcode, "times out")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", default=list(spec().chapters))
    parser.add_argument("--sample", type=int, default=30, help="mutants from each chapter, or 0 for all")
    parser.add_argument("--formulas", action="store_true", help="leave the theorems as they are")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if fate(Mutant("none", "odds", "", formula_sources()["odds"])) != "survives":
        sys.exit("The spec is rejected as it stands, so rejecting a mutant would show nothing.")
    truths, false, rejected = Counter(), Counter(), Counter()
    for name in options.chapters:
        if broken := [each.id for each in spec().chapters[name].theorems if any(gaps(each))]:
            sys.exit(f"Not proved as they stand: {', '.join(broken)}")
        mutants = list(mutants_of(spec().chapters[name]))
        mutants = [each for each in mutants if isinstance(each.mutated, str) or not options.formulas]
        random.Random(f"{name} {options.seed}").shuffle(mutants)
        for mutant in mutants[: options.sample or None]:
            truths[found := truth(mutant)] += 1
            if found == "false":
                groups = [
                    name,
                    mutant.kind,
                    "formulas" if isinstance(mutant.mutated, str) else "theorems",
                    "all",
                ]
                false.update(groups)
                if (outcome := fate(mutant)) == "rejected":
                    rejected.update(groups)
                else:
                    print(f"{outcome} in {mutant.owner}: {' '.join(mutant.excerpt.split())}", flush=True)
        print(f"{name}: {rejected[name]} of {false[name]} rejected, from {len(mutants)} mutants", flush=True)
    print(f"{truths.total()} tried: {dict(truths)}")
    for group in ("sign", "bound", "constant", "index", "formulas", "theorems", "all"):
        print(f"{group}: {rejected[group]} of {false[group]} false mutants rejected")


if __name__ == "__main__":
    main()
