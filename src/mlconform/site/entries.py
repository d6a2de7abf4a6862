"""Prints, as a script, everything that has a name. The search box puts an entry of that name first."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click

from mlconform.cli import main
from mlconform.document.blocks import ConventionBlock
from mlconform.document.spec import spec
from mlconform.site import glossary
from mlconform.site.generated.commands import option_anchor
from mlconform.site.links import convention_anchor, operation_place, requirement_place, theorem_place
from mlconform.site.markup import one_line
from mlconform.text import without_latex


class Entry(NamedTuple):
    """The first of the names is the title."""

    names: Sequence[str]
    kind: str
    summary: str
    place: str


def _of_the_spec() -> Iterator[Entry]:
    for name, signature in spec().signatures.items():
        block = signature.block
        yield Entry([name, *block.aliases], "operation", block.summary, f"spec/{operation_place(name)}")
    for name, rule in spec().requirements.items():
        yield Entry([name], f"{rule.level} requirement", rule.text, f"spec/{requirement_place(name)}")
    for name, chapter in spec().chapters.items():
        yield Entry([chapter.title], "chapter", "", f"spec/{name}.md")
        for one in chapter.blocks(ConventionBlock):
            yield Entry([one.name], "convention", one.question, f"spec/{name}.md#{convention_anchor(one)}")
        for theorem in chapter.theorems:
            yield Entry([theorem.id], "theorem", chapter.title, f"spec/{theorem_place(theorem.id)}")


def _of_the_commands() -> Iterator[Entry]:
    page = "reference/commands.md"
    for name, command in main.commands.items():
        yield Entry([f"mlconform {name}", name], "command", command.get_short_help_str(200), f"{page}#{name}")
        for option in command.params:
            if isinstance(option, click.Option) and not option.hidden:
                place = f"{page}#{option_anchor(name, option)}"
                yield Entry(option.opts, f"option of {name}", option.help or "", place)


def _of_the_glossary() -> Iterator[Entry]:
    for row in glossary.ROW.finditer(glossary.PAGE.read_text("utf-8")):
        names = [row["term"], *row["term"].split(", "), *row["korean"].split(", ")]
        place = f"reference/glossary.md#{glossary.term_anchor(row['term'])}"
        yield Entry(list(dict.fromkeys(names)), "glossary", f"{row['meaning']} ({row['korean']})", place)


def entries() -> list[Entry]:
    return [
        entry._replace(
            summary=without_latex(one_line(entry.summary)), place=entry.place.replace(".md", ".html")
        )
        for source in (_of_the_spec, _of_the_commands, _of_the_glossary)
        for entry in source()
    ]


if __name__ == "__main__":
    print(f"window.ENTRIES = {json.dumps(entries())};")
