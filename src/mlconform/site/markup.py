"""Small pieces of Markdown."""

import re
import textwrap
from collections.abc import Iterable, Sequence


def one_line(text: object) -> str:
    return " ".join(str(text).split())


def _table_cell(text: object) -> str:
    """A bar would end the cell, so formulas spell it out."""
    return re.sub(r"\$[^$]+\$", lambda maths: maths[0].replace("|", r"\vert{}"), one_line(text))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_table_cell, line))} |" for line in lines)


def typeset_numbers(text: str) -> str:
    """Turn Python's spelling of numbers into HTML: a true minus, powers of ten, and grouped digits."""
    text = re.sub(r"^-?\d{5,}$", lambda whole: f"{int(whole[0]):,}", text)
    text = re.sub(r"(?<=\d)e\+?(-?)0*(\d+)", r"&nbsp;&times;&nbsp;10<sup>\1\2</sup>", text)
    return re.sub(r"\binf\b", "∞", text).replace("-", "&minus;")


def boxed(kind: str, title: str, *parts: str, folded: bool = False) -> str:
    body = textwrap.indent("\n\n".join(filter(None, parts)), "    ")
    return f'{"???" if folded else "!!!"} {kind} "{one_line(title).replace(chr(34), "&quot;")}"\n\n{body}'


def code(source: str, marked_lines: Sequence[int] = (), language: str = "python", title: str = "") -> str:
    """Listings are kept out of the search, whose index every page has to load."""
    options = {"hl_lines": " ".join(map(str, marked_lines)), "title": title}
    marks = "".join(f' {name}="{value}"' for name, value in options.items() if value)
    return f"```{{ .{language} data-search-exclude=yes{marks} }}\n{source.rstrip()}\n```"


def display_maths(latex: str) -> str:
    return f"$$\n{latex}\n$$"


def anchor(name: str) -> str:
    return f"[](){{ #{name} }}"


def permalink(name: str, words: str = "¶") -> str:
    """Return a link to itself, for the title of a box."""
    return f"[{words}](#{name}){{ #{name} .permalink title='Permanent link' }}"


def operation_heading(name: str) -> str:
    return f"### {name} {{ #{name} .operation }}"
