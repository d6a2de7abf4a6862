"""Loads a saved model, which runs its code, and reads it. This happens in the user's own interpreter."""

from __future__ import annotations

import importlib
import importlib.util
import pickle
import sys
from pathlib import Path
from typing import Any

from ..errors import Unusable, describe_error
from .parcels import pack, unpack
from .reading import Reading, read_model


def _load(path: Path) -> Any:
    # A class of the user's own is found beside the file, or where the command was given.
    sys.path += [str(Path.cwd()), str(path.parent)]
    try:
        with path.open("rb") as file:
            if file.read(4) == b"tree":
                return importlib.import_module("lightgbm").Booster(model_file=str(path))
        # joblib reads plain pickles too, and its own files often end in .pkl.
        if importlib.util.find_spec("joblib"):
            return importlib.import_module("joblib").load(path)
        return pickle.loads(path.read_bytes())
    except (Exception, SystemExit) as error:
        raise Unusable(
            f"Cannot load {path.name} as a pickle or joblib file: {describe_error(error)}"
        ) from None


def _as_record(reading: Reading) -> dict[str, Any]:
    return {
        **vars(reading),
        "fit": vars(reading.fit),
        "members": [_as_record(each) for each in reading.members],
    }


def serve(folder: Path) -> None:
    request = unpack(folder / "request")
    try:
        model = _load(Path(request.pop("model")))
        reply = _as_record(read_model(model, **request))
    except Unusable as error:
        reply = {"error": str(error)}
    pack(reply, folder / "reply")
