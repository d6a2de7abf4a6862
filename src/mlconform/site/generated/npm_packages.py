"""The versions on which a JavaScript library's results rest, as a file to install from."""

from mlconform.site.libraries import FOLDER


def render(name: str) -> str:
    return f'```json title="package.json"\n{(FOLDER / name / "package.json").read_text("utf-8").strip()}\n```'
