"""The cases stay inside their domains, and are the same on every machine."""

import hashlib
from collections import Counter
from pathlib import Path

import pytest

from mlconform.chapters import load
from mlconform.targets.protocol import encode
from mlconform.vocabulary.case import admits
from support import OPERATIONS, cases


@pytest.mark.parametrize("name", OPERATIONS)
def test_each_family_fills_its_count_inside_its_domain(name):
    operation = load(name)
    assert all(admits(operation, case.inputs, case.level) for case in cases(name))
    drawn = Counter(case.id.split("/")[1] for case in cases(name) if not case.id.endswith("again"))
    assert {family.id: family.count for family in operation.families}.items() <= drawn.items()
    assert len({case.id for case in cases(name)}) == len(cases(name))


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_cases_are_pinned(name, request):
    drawn = {case.id: case.inputs for case in cases(name)}
    digest = hashlib.sha256(encode(drawn)).hexdigest()[:16]
    pin = Path(__file__).with_name("pins") / name
    if request.config.getoption("--update-pins"):
        pin.write_text(f"{digest}\n")
    assert pin.read_text().strip() == digest, "if the cases were meant to change, run pytest --update-pins"
