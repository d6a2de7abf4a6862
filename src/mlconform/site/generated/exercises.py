"""Every exercise, by chapter. The page's script marks those that the reader has solved."""

from mlconform.document.exercises import exercises_by_chapter
from mlconform.document.spec import spec


def render() -> str:
    parts = []
    for name, exercises in exercises_by_chapter().items():
        if links := [f"- [{one.heading}](spec/{name}.md#{one.name})" for one in exercises]:
            parts += [f"## {spec().chapters[name].title}", "\n".join(links)]
    return "\n\n".join(['<div class="overview" markdown="1">', *parts, "</div>"])
