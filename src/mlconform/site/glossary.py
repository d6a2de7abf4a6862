"""Reads the glossary's rows, and gives each an anchor."""

import re
from pathlib import Path

from markdown.extensions.toc import slugify

PAGE = Path(__file__).parents[3] / "docs" / "reference" / "glossary.md"
ROW = re.compile(
    r"^\| (?P<link>\[(?P<term>.+?)\]\(.+?\)) \| (?P<korean>.+?) \| (?P<meaning>.+?) \|$", re.MULTILINE
)


def term_anchor(term: str) -> str:
    return f"term-{slugify(term, '-')}"


def with_anchors(page: str) -> str:
    """Any other page comes back as it is."""
    if not page.lstrip().startswith("# Glossary\n"):
        return page
    return ROW.sub(
        lambda row: row[0].replace(row["link"], f"{row['link']}{{ #{term_anchor(row['term'])} }}"), page
    )
