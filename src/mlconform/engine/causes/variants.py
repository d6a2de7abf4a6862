"""Names a variant, also where a bug beside it keeps some cases failing."""

import re
from collections.abc import Mapping, Sequence

from mlconform.document.blocks import ConventionBlock
from mlconform.document.spec import spec
from mlconform.engine.call import Call
from mlconform.engine.conventions import assignments, first_that_explains, undeclared
from mlconform.engine.run import Run
from mlconform.engine.variants import changes_requests

_SAMPLE, _FEWEST = 24, 8


def _meaning(block: ConventionBlock, value: str) -> str:
    """A yes, a no or a word or two means nothing without its question."""
    answer = block.values.get(value, "")
    return f"{block.question} {answer}" if re.match(r"(Yes|No)[,.:]|\S+( \S+)?$", answer) else answer


def variant_in_words(operation: str, variants: Mapping[str, str], evidence: str) -> str:
    blocks = spec().conventions_of[operation]
    meanings = (f"{key}={value}. {_meaning(blocks[key], value)}".strip() for key, value in variants.items())
    return f"an undeclared variant. {evidence} with {' '.join(meanings)}"


def partial_variant(run: Run, failing: Sequence[Call], passing: Sequence[Call]) -> dict[str, str]:
    """Return a variant that mends most of the failures and breaks nothing."""
    own = spec().conventions_of[run.operation.name]
    # Those that bind every operation only loosen the budgets.
    variants = {
        name: values
        for name, values in undeclared(run.operation.name, run.declared, "variant").items()
        if own[name].operations != "all" and not changes_requests(run, name)
    }
    sample = failing[:: len(failing) // _SAMPLE + 1]
    for varied in assignments(run.conventions, variants, most_changes=1) if len(failing) >= _FEWEST else ():
        mended = sum(call.passes(varied) and call.is_judged(varied) for call in sample)
        if 2 * mended > len(sample) and first_that_explains(passing, [varied]):
            return {name: varied[name] for name in variants if varied[name] != run.conventions[name]}
    return {}
