"""The laws: short Hypothesis tests of what the theorems say. One module a chapter, and one shared."""

import pytest


def law(theorem=None, *, rejects, whatever=()):
    """Mark a test as a law, which the site shows beside `theorem`.

    `rejects` is "operation.name": a pitfall, or a function of wrong.py, on which the law must fail.
    `whatever` lists the variants under which the law holds too. Under another, it is skipped.
    """
    return pytest.mark.law(theorem=theorem, rejects=rejects, whatever=whatever)
