"""The lasso, which a class for the elastic net fits at a ratio of 1."""

from __future__ import annotations

from ._fitting import fit_and_read
from ._registry import driver

driver("lasso", sets={"l1_ratio": "=1.0"})(fit_and_read)
