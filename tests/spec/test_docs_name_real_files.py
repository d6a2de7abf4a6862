"""The pages for contributors name files that exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PATH = re.compile(r"`((?:[\w.]+/)+(?:\w+\.(?:py|md|js|sh|toml|json))?)`")
# A page may give a path from any of these.
STARTS = [ROOT, ROOT / "src/mlconform", ROOT / "src/mlconform/targets"]
INVENTED = re.compile(r"\.\.\.|huber|[/_]name\b|NAME|vendor/")


@pytest.mark.parametrize("page", ["architecture", "contributing", "writing"])
def test_each_path_exists(page):
    paths = PATH.findall((ROOT / f"docs/{page}.md").read_text("utf-8"))
    assert paths
    real = [path for path in paths if not INVENTED.search(path)]
    assert [path for path in real if not any((start / path).exists() for start in STARTS)] == []
