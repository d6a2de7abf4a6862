"""Writes a working starter for a language."""

from pathlib import Path

from mlconform import UsageError
from mlconform.targets.system import join_command

_STARTERS = Path(__file__).with_name("starters")


def write_starter(language: str, folder: Path) -> str:
    """Copy the starter's files, and return what to tell the user. No file is overwritten."""
    source = _STARTERS / language
    files = {
        folder / path.relative_to(source): path
        for path in sorted(source.rglob("*.*"))
        if path.suffix != ".pyc"
    }
    if taken := [str(path) for path in files if path.exists()]:
        advice = f"Name another folder: mlconform init {language} FOLDER"
        raise UsageError(f"Nothing was written, so as not to overwrite {', '.join(taken)}. {advice}")
    for path, template in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(template.read_bytes())
    check = {
        "python": [str(folder / "my_ml.py")],
        "javascript": ["--command", join_command(["node", str(folder / "adapter.mjs")])],
        "r": ["--command", join_command(["Rscript", str(folder / "adapter.R")])],
        "rust": [
            "--command",
            join_command(["cargo", "run", "-q", "--manifest-path", str(folder / "Cargo.toml")]),
        ],
    }[language]
    words = [
        f'"{word}"' if " " in word and not set(word) & set('"$`\\!') else join_command([word])
        for word in check
    ]
    return f"Wrote {', '.join(map(str, files))}. Check it with:\n  mlconform check {' '.join(words)}"
