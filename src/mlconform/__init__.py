"""A runnable mathematical specification of classical supervised learning."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mlconform.api import audit, check, judge, scan

__all__ = ["UsageError", "__version__", "audit", "check", "judge", "scan"]
__version__ = "0.4.0"


class UsageError(ValueError):
    """Nothing could be checked: a bad option, a bad file, or a target that does not start."""


def __getattr__(name: str) -> Any:
    # The pytest plugin imports this package in every test run, so the engine loads on first use.
    if name in ("audit", "check", "judge", "scan"):
        from mlconform import api

        return getattr(api, name)
    raise AttributeError(f"module 'mlconform' has no attribute {name!r}")
