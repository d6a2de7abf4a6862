"""The subtle faults that the suite once missed stay caught. tests/benchmarks/faults.py runs all of them."""

import pytest

from faults import all_faults
from mlconform.document.spec import spec
from support import of_operation

# An ensemble takes many seconds to climb its ladders. tests/chapters/test_deep_and_many.py tests those.
SLOW = ("forests", "boosting")


@pytest.mark.parametrize(
    "fault",
    [
        of_operation(f.operation, f, name=f.name)
        for f in all_faults()
        if f.first_try == "missed"
        and not f.still_missed
        and spec().signatures[f.operation].chapter not in SLOW
    ],
)
def test_is_caught(fault):
    assert fault.caught("core") or fault.caught("robust")
