"""Reads one saved model. The argument is the folder that holds the request, and gets the reply."""

from __future__ import annotations

import importlib
import runpy
import sys
import warnings
from pathlib import Path

if __name__ == "__main__":
    worker = Path(__file__).resolve().parents[1]
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != worker / "fitted"]
    warnings.simplefilter("ignore")
    main = runpy.run_path(str(worker / "__main__.py"))
    main["_load_package"](worker.parents[1])
    importlib.import_module(f"{main['_PACKAGE']}.targets.worker.fitted.saved").serve(Path(sys.argv[1]))
