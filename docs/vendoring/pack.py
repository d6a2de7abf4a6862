"""Zips the packages for the browser. What a check imports is compiled here, and not on every visit."""

import importlib.util
import marshal
import site
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

sys.dont_write_bytecode = True
PACKAGES, OUTPUT = Path(site.getsitepackages()[0]), Path("/output")
UNUSED_FOLDERS = {"tests", "test", "__pycache__", "include", "f2py", "adapters", "foreign", "starters", "bin"}
# This file records the folder in which the site was built.
UNUSED_NAMES = {*UNUSED_FOLDERS, "direct_url.json"}
UNUSED_SUFFIXES = {".pyi", ".pxd", ".pyx", ".a", ".h", ".c"}
SAMPLE = "def sigmoid(z):\n    return z\n"


def bytecode(source: bytes, path: str) -> bytes:
    """Return a .pyc file that is used without a look at its source."""
    header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + importlib.util.source_hash(source)
    return header + marshal.dumps(compile(source, path, "exec", dont_inherit=True))


def imported_files() -> set[str]:
    from mlconform.site.exercises.judging import check_code

    if not check_code(SAMPLE, "sigmoid").targets[0].failures:
        raise RuntimeError("the suite does not work in Pyodide")
    return {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}


def pack_packages(imported: set[str]) -> None:
    with ZipFile(OUTPUT / "packages.zip", "w", ZIP_DEFLATED) as archive:
        for path in sorted(PACKAGES.rglob("*")):
            name = path.relative_to(PACKAGES)
            if path.is_dir() or UNUSED_NAMES.intersection(name.parts) or path.suffix in UNUSED_SUFFIXES:
                continue
            archive.writestr(str(name), path.read_bytes())
            if path.suffix == ".py" and (str(path) in imported or name.parts[0].startswith("mlconform")):
                compiled = bytecode(path.read_bytes(), str(path))
                archive.writestr(importlib.util.cache_from_source(str(name)), compiled)


def pack_standard_library(imported: set[str]) -> None:
    with ZipFile(OUTPUT / "python_stdlib.zip", "a", ZIP_DEFLATED) as archive:
        for path in sorted(imported):
            name = path.partition(".zip/")[2]
            if name.endswith(".py"):
                archive.writestr(f"{name}c", bytecode(archive.read(name), path))


files = imported_files()
pack_packages(files)
pack_standard_library(files)
