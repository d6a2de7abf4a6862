"""Runs the laws outside pytest's collection, on implementations that the tests choose."""

import contextlib
import inspect
import re
import runpy
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import Phase, settings

from laws.implementation import Implementation, Served, reference
from mlconform.document.spec import spec

FILES = sorted(Path(__file__).parent.glob("test_*.py"))


@dataclass(frozen=True)
class Law:
    chapter: str
    test: object
    shared_by: list
    theorem: str | None
    rejects: str
    whatever: list

    @property
    def name(self):
        return self.test.__name__.removeprefix("test_")

    @property
    def operations(self):
        return (
            self.shared_by
            or set(re.findall(r"\bml\.(\w+)", inspect.getsource(self.test))) & spec().signatures.keys()
        )

    def run(self, operation, served):
        """Run with `served` for this operation, and the reference for the others."""
        ml = Implementation(lambda name: served if name == operation else reference(name), self.whatever)
        with ml.skipping_if_all_is_declined():
            self.test(ml, **({"operation": operation} if self.shared_by else {}))


def all_laws(examples):
    """Return laws that do not shrink. They are read afresh, since a test keeps its first settings."""
    settings.register_profile("catalogue", settings.default, max_examples=examples, phases=[Phase.generate])
    settings.load_profile("catalogue")
    try:
        modules = {file: runpy.run_path(str(file)) for file in FILES}
    finally:
        settings.load_profile("seeded")
    return [
        _law(file.stem.removeprefix("test_"), test)
        for file, module in modules.items()
        for name, test in module.items()
        if name.startswith("test_")
    ]


def run_on_right(one, laws):
    """Run every law of a right implementation's operation, and skip if none of them applies to it."""
    served, held = Served.in_process(one.operation, one.implementation, one.declare), []
    for law in laws:
        if one.operation in law.operations:
            with contextlib.suppress(pytest.skip.Exception):
                law.run(one.operation, served)
                held.append(law)
    if not held:
        pytest.skip("no law speaks of this variant, or of what it shows")


def _law(chapter, test):
    marks = {mark.name: mark for mark in getattr(test, "pytestmark", [])}
    assert "law" in marks, f"{test.__name__} needs @law, with a wrong implementation that it rejects"
    shared_by = [each.values[0] for each in marks["parametrize"].args[1]] if "parametrize" in marks else []
    return Law(chapter, test, shared_by, **marks["law"].kwargs)
