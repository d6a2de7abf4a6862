"""Divides a chapter's page into the lesson and the part for implementers."""

import re
from collections.abc import Callable

from mlconform.document.spec import spec
from mlconform.site.links import chapter_link

_FOR_IMPLEMENTERS = re.compile(r"^## (Operations|Requirements|How a fit is judged|Judging .*)$", re.MULTILINE)


def in_two_tabs(chapter: str, text: str, keep_html: Callable[[str], str]) -> str:
    """The style sheet shows the tab that holds the link's target."""
    boundary = _FOR_IMPLEMENTERS.search(text)
    if not boundary:
        return text
    title, _, lesson = text[: boundary.start()].lstrip().partition("\n")
    order = list(spec().chapters)
    following = order[order.index(chapter) + 1 :]
    onward = f" To read on, go to **{chapter_link(following[0], folder='')}**." if following else ""
    tabs = '<a href="#lesson">Lesson</a> <a href="#for-implementers">For implementers</a>'
    parts = [
        title,
        keep_html(f'<nav class="halves">{tabs}</nav>'),
        keep_html('<div id="lesson">'),
        lesson,
        f"The lesson ends here.{onward}\n{{ .signpost }}",
        keep_html('</div><div id="for-implementers">'),
        text[boundary.start() :],
        keep_html("</div>"),
    ]
    return "\n\n".join(parts)
