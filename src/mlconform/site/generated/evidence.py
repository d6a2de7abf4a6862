"""How far the proofs reach."""

from collections import Counter
from typing import get_args

from mlconform.document.blocks import Reach
from mlconform.document.spec import spec
from mlconform.site.markup import table


def render() -> str:
    theorems = spec().theorems.values()
    tally = Counter((theorem.reach, bool(theorem.lemma)) for theorem in theorems)
    rows = [(reach.capitalize(), tally[reach, False], tally[reach, True]) for reach in get_args(Reach)]
    steps = sum(len(chain.steps) for theorem in theorems for chain in theorem.chains)
    own = [rule for rule in spec().requirements.values() if not rule.universal]
    proved = sum(bool(rule.proofs) for rule in own)
    lead = (
        f"Of the {len(own)} requirements that belong to one operation, {proved} cite a theorem, and the "
        f"others are only tested. The {len(theorems)} theorems and derivations, with their {steps} "
        "checked steps, reach this far:"
    )
    return f"{lead}\n\n{table(['Proved', 'By SymPy alone', 'With a lemma that is not checked'], rows)}"
