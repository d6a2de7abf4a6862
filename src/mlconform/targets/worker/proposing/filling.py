"""Fills the parameters that are named like none of our inputs: by their use, or as the author does."""

from __future__ import annotations

import importlib.util
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..calling.sources import delivered_by
from ..introspection import REQUIRED, Parameters
from ..names import (
    FILLERS,
    HARMLESS,
    HELD_OUT,
    MEMBER,
    MODEL_FILLERS,
    PREPARES,
    STRONG,
    USUAL_WORDS,
    WEAK,
    WEIGHTS,
    is_called,
)
from .wanted import SIZES, Wanted

_MOST_UNKNOWN, _MOST_WAYS = 5, 24
# What a parameter that is used in this way may be.
_BY_USE = {
    "depth": ("max_depth",),
    "head": ("k",),
    "count": ("degree", "steps", "rounds", "n_estimators", "k"),
    "rate": ("step_size", "learning_rate"),
    "size": ("=1",),
    "floor": ("hairline", "=0.0"),
}
_STARTS = ("zeros", "zeros+1", "zeros_as_row")
_LEFT_ALONE = ""


class Assignment(NamedTuple):
    """`guesses` counts the parameters whose names told nothing."""

    table: dict[str, str]
    guesses: int = 0


def _fillers(wanted: Wanted, name: str) -> list[str]:
    usual = [*MODEL_FILLERS, *FILLERS] if wanted.is_fit or "labels" in wanted.inputs else FILLERS
    return [source for pattern, sources in usual if is_called(name, pattern) for source in sources]


def _more_data(wanted: Wanted, name: str, table: Mapping[str, str]) -> list[str]:
    """Code may ask for rows to report its progress on, or for its table a second time."""
    if not wanted.is_fit and is_called(name, STRONG["queries"]):
        return []
    if not wanted.is_fit:
        return ["X"] * (
            "transformed" in wanted.signature["fields"] and is_called(name, r"x\w*|\w*(?:train|ref)\w*")
        )
    if (
        wanted.name in ("bagging", "adaboost")
        and is_called(name, MEMBER)
        and importlib.util.find_spec("sklearn")
    ):
        return ["tree_maker" if "called" in wanted.uses(name) else "tree"]
    own = next((source for source in table.values() if "X" in delivered_by(source)), "X")
    is_test = is_called(name, STRONG["queries"])
    has_targets = any("y" in delivered_by(source) for source in table.values())
    if is_called(name, HELD_OUT["y"]) or (is_called(name, "ys?|y_true") and not has_targets):
        return ["labels_of_queries" if "queries" in table.values() and "val" not in name else "y"]
    if is_test and "queries" not in table.values():
        return [*["queries_with_blank"] * (own == "X_with_y"), "queries", own]
    return [own] if is_test or is_called(name, HELD_OUT["X"]) else []


def _by_use(wanted: Wanted, name: str) -> list[str]:
    uses = wanted.uses(name)
    found = [source for use, sources in _BY_USE.items() if use in uses for source in sources]
    found = [s for s in found if wanted.offers(s) and (s != "degree" or s in wanted.arguments)]
    found = ["n_rows"] * ("batch" in uses and "steps" in wanted.inputs) + found
    found += ["zeros", "zeros+1", "=0.0"] * ("updated" in uses and "steps" in wanted.inputs)
    found += ["column_names"] * ("iterated" in uses and wanted.grows_trees)
    found += ["n_classes", "n_columns"] * ("dimension" in uses and wanted.is_fit)
    has_table = wanted.is_fit or {"counts", "labels"} & {*wanted.inputs}
    return found + ["label_name"] * bool("key" in uses and has_table)


def _likeliest(words: Sequence[str]) -> list[str]:
    ordered = sorted(dict.fromkeys(words), key=lambda word: not is_called(word, USUAL_WORDS))
    return [f"={word!r}" for word in ordered[:2]]


def _given(wanted: Wanted, name: str) -> list[str]:
    source = wanted.given.get(name)
    return [*_STARTS, "=0.0"] if source == "zeros" else [source] if source else []


def _as_a_switch(wanted: Wanted, name: str) -> list[str]:
    """Either way may be meant. An intercept is first tried on, and anything else as its author has it."""
    if (
        wanted.uses(name) - {"read", "replaced", "rebound", "passed", "compared"} != {"switch"}
        or name in wanted.words
    ):
        return []
    if is_called(name, HARMLESS):
        return ["=False"]
    is_on = wanted.given.get(name) == "=True"
    is_on = not is_called(name, r"(?:no|without)_\w+") if is_called(name, PREPARES) else is_on
    return [f"={is_on}", f"={not is_on}"]


def _known(wanted: Wanted, name: str, table: Mapping[str, str]) -> list[str]:
    usual = _more_data(wanted, name, table) or _fillers(wanted, name)[:3]
    if usual and len(name) == 1:
        usual += _by_use(wanted, name)[:1]
    if not usual and wanted.grows_trees and "max" not in name.lower() and "size" in wanted.uses(name):
        return ["=1"]
    return _as_a_switch(wanted, name) or usual


def _guesses(wanted: Wanted, name: str) -> list[str]:
    """Return what to try for a parameter with an unknown name, likeliest first."""
    given = _given(wanted, name)
    if "y_pred" in wanted.arguments and "compared" in wanted.uses(name) and name not in wanted.words:
        # It says which class is the positive one.
        return ["=1"]
    if is_called(name, f"xs?|{STRONG['X']}|{STRONG['y']}"):
        return [source for source in _by_use(wanted, name) if source == "label_name"] or given
    if name in wanted.words or "called" in wanted.uses(name):
        return _likeliest(wanted.words.get(name, ())) + given
    spare = ["rounds", "n_estimators", "k", "step_size", "steps", "penalty", "smoothing"]
    # What is never a factor is no rate and no penalty, unless a library is handed it.
    multiplies = wanted.uses(name) & {"factor", "rate", "passed"} or (
        wanted.uses(name) == {"read"} and not wanted.scanning
    )
    spare = [s for s in spare if wanted.offers(s) and (multiplies or s not in ("step_size", "penalty"))]
    spare = [
        s
        for s in spare
        if s != "steps" or not wanted.scanning or wanted.uses(name) - {"read", "updated", "rebound"}
    ]
    spare += ["zeros"] * ("steps" in wanted.inputs) + ["max_depth"] * wanted.offers("max_depth")
    spare += ["values_of_columns", "classes"] * (wanted.name == "id3_tree")
    spare += ["classes", "total", "label_name"] * ("counts" in wanted.inputs)
    # The author's own number may be a setting of ours, which is better varied than left as it is.
    is_number = any(source[1:2].isdigit() for source in given)
    ordered = (
        [*_by_use(wanted, name), *spare, *given] if is_number else [*given, *_by_use(wanted, name), *spare]
    )
    return list(dict.fromkeys(ordered + ["=None"] * wanted.grows_trees + ["=0.0"] * wanted.is_fit))


def complete(
    wanted: Wanted, parameters: Parameters, table: Mapping[str, str], due: Sequence[str]
) -> Iterator[Assignment]:
    """Yield the ways to deliver the inputs that are `due`, and to fill each parameter that has no default."""
    delivered = {name for source in table.values() for name in delivered_by(source)}
    for role in (role for role in ("X", "y") if role in due and role not in delivered):
        # The author's own call may show which parameter takes the data.
        shown = [name for name in parameters if name not in table and wanted.given.get(name) == role]
        table, delivered = {**table, **dict.fromkeys(shown[:1], role)}, delivered | {*[role] * len(shown)}
    missing = [role for role in due if role not in delivered]
    free = [name for name in parameters if name not in table and name not in wanted.params]
    # No table has a number or a function for its default.
    open_to = [
        n for n in free if "y" not in missing or any(parameters[n].default is one for one in (REQUIRED, None))
    ]
    open_to = [name for name in open_to if not ("y" in missing and is_called(name, WEIGHTS))]
    unfilled = [name for name in open_to if not _fillers(wanted, name)]
    takers = unfilled if len(unfilled) >= len(missing) else open_to
    if len(takers) < len(missing):
        return
    table = {**table, **dict(zip(takers, missing))}
    choices, guesses = {}, len(missing) if len(due) > 1 else 0
    for name in (name for name in free if name not in table):
        default = parameters[name].default
        is_open = default is REQUIRED or (default is None and wanted.exploring)
        known = _known(wanted, name, table) if is_open else _fillers(wanted, name)
        if is_open and default is None:
            data = _more_data(wanted, name, table)
            choices[name] = [
                _LEFT_ALONE,
                *(data or [*known, *_given(wanted, name), *_by_use(wanted, name)])[:2],
            ]
        elif not is_open:
            # A size is set even where it has a default, which suits only the author's data.
            is_size = known and known[0] in SIZES and len(name) > 1 and type(default) is int
            choices.update({name: known[:1]} if is_size and not wanted.standard_only else {})
        elif known:
            choices[name] = known + _given(wanted, name) * wanted.exploring
        elif not wanted.uses(name):
            choices[name] = ["=None"]
        else:
            is_table = wanted.is_fit and is_called(name, WEAK["X"]) and "X_with_y" in table.values()
            choices[name] = ["X_with_y"] * is_table + [
                s for s in _guesses(wanted, name) if s not in delivered
            ]
            guesses += 1
    if guesses > _MOST_UNKNOWN + len(missing):
        return
    for chosen in itertools.islice(_likeliest_first(wanted, choices), _MOST_WAYS):
        whole = {**table, **{name: source for name, source in chosen.items() if source != _LEFT_ALONE}}
        yield Assignment({name: whole[name] for name in (*parameters, *whole) if name in whole}, guesses)


def _likeliest_first(wanted: Wanted, choices: dict[str, list[str]]) -> Iterator[dict[str, str]]:
    ranks = itertools.product(*(range(min(len(own), 6)) for own in choices.values()))
    for picked in sorted(itertools.islice(ranks, 5000), key=sum):
        chosen = {name: own[rank] for (name, own), rank in zip(choices.items(), picked)}
        settings = [
            source for source in chosen.values() if source in wanted.inputs and source not in ("X", "y")
        ]
        if len(settings) == len({*settings}):
            yield chosen


def optional_settings(wanted: Wanted, parameters: Parameters, table: Mapping[str, str]) -> dict[str, str]:
    """Guess at the parameters that have unknown names and numbers for defaults, by use and by size."""
    free = {
        name: p.default
        for name, p in parameters.items()
        if name not in (*table, *wanted.params) and type(p.default) in (int, float)
    }
    free = {
        n: value
        for n, value in free.items()
        if not (is_called(n, HARMLESS) or (_fillers(wanted, n)[:1] and len(n) > 1))
    }
    if wanted.standard_only or not free:
        return {}
    found: dict[str, str] = {}
    taken = {name for source in table.values() for name in (source, *delivered_by(source))}
    for name in free:
        sources = [s for s in _by_use(wanted, name) if s[0] == "=" or s not in (*taken, *found.values())]
        if sources and _suits(sources[0], free[name]):
            found[name] = sources[0]
    looks = {
        "step_size": [name for name, value in free.items() if type(value) is float and 1e-5 < value <= 1],
        "steps": [name for name, value in free.items() if type(value) is int and value >= 50],
    }
    # With no count of steps in sight, a fraction is as likely to be a penalty.
    iterates = looks["steps"] or "steps" in (*taken, *found.values())
    for source, names in looks.items() if iterates else ():
        if wanted.offers(source) and source not in (*taken, *found.values()):
            found.update(dict.fromkeys([name for name in names if name not in found][:1], source))
    return found


def _suits(source: str, default: float) -> bool:
    limits = {
        "n_rows": default > 1,
        "steps": default >= 5,
        "step_size": 0 < default <= 1,
        "hairline": 0 < default < 0.1,
    }
    return limits.get(source, source not in ("zeros", "zeros+1", "label_name", "column_names", *SIZES))
