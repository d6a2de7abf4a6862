"""Hands arrays and plain data to another interpreter, in files whose reading runs no code."""

from __future__ import annotations

import importlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from .columns import Table, is_missing, is_sparse


def pack(value: Any, path: Path) -> None:
    arrays: dict[str, Any] = {}

    def stand_in(part: Any) -> Any:
        if isinstance(part, Table):
            return {"$table": [part.names, part.columns]}
        if is_sparse(part):
            part = part.tocsr()
            return {"$sparse": [part.data, part.indices, part.indptr, part.shape]}
        if isinstance(part, np.generic):
            return part.item()
        if not isinstance(part, np.ndarray):
            return None if is_missing(part) else str(part)
        if part.dtype.kind == "O":
            return {"$objects": part.tolist()}
        arrays[f"a{len(arrays)}"] = part
        return {"$array": f"a{len(arrays) - 1}"}

    path.with_suffix(".json").write_text(json.dumps(value, default=stand_in))
    np.savez(path.with_suffix(".npz"), **arrays)


def unpack(path: Path) -> Any:
    with np.load(path.with_suffix(".npz"), allow_pickle=False) as arrays:
        kinds: dict[str, Any] = {
            "$array": lambda name: arrays[name],
            "$objects": lambda items: np.array(items, dtype=object),
            "$table": lambda parts: Table(*parts),
            "$sparse": lambda parts: importlib.import_module("scipy.sparse").csr_matrix(
                tuple(parts[:3]), parts[3]
            ),
        }

        def restored(record: dict[str, Any]) -> Any:
            kind = next(iter(record), "")
            return kinds[kind](record[kind]) if len(record) == 1 and kind in kinds else record

        return json.loads(path.with_suffix(".json").read_text(), object_hook=restored)
