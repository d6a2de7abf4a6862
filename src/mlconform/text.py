"""Wording shared by messages and reports."""

import re
from typing import Any

MOST_SHOWN = 12
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


def printable(text: str, limit: int = 2000) -> str:
    """Make foreign text safe for a terminal and for XML, keeping its end if it is too long."""
    if len(text) > limit:
        text = f"{text[: limit // 4]} ... {text[-3 * limit // 4 :]}"
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in _COLOUR_CODE.sub("", text))


def without_latex(text: str) -> str:
    """Spell the spec's inline maths in plain characters."""
    if "$" not in text:
        return text
    from pylatexenc.latex2text import LatexNodes2Text

    converter = LatexNodes2Text()

    def spelled(maths: re.Match[str]) -> str:
        grouped = re.sub(r"\^\{([^{}]*[ +*/][^{}]*)\}", r"^(\1)", maths[0])
        return converter.latex_to_text(
            re.sub(r"\\[lr]Vert ?", "‖", re.sub(r"\\([lg]e|ne)\b", r"\\\1q", grouped))
        )

    return re.sub(r"\$[^$]+\$", spelled, text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def comparison(what: str, expected: str, got: str) -> str:
    return f"{what}{': ' * bool(what)}expected {expected}, got {got}"


def short_number(value: float) -> str:
    """Print 10000.0 as 1e4 and 40.0 as 40."""
    if value and not 1e-2 <= abs(value) < 1e4:
        mantissa, exponent = f"{value:e}".split("e")
        return f"{float(mantissa):g}e{int(exponent)}"
    return f"{value:g}"


def plain(value: Any) -> Any:
    """Replace arrays and NumPy scalars by lists and Python numbers."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def show(value: Any, digits: int = 17) -> str:
    """Print a value as Python would, with long lists cut short."""
    value = plain(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {show(item, digits)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        shown = value if len(value) <= MOST_SHOWN else value[:4]
        rest = [f"... {len(value) - 4} more"] if len(value) > MOST_SHOWN else []
        return "[" + ", ".join([show(item, digits) for item in shown] + rest) + "]"
    return str(float(f"{value:.{digits}g}") if isinstance(value, float) else value)


def show_call(operation: str, inputs: dict[str, Any]) -> str:
    arguments = (f"{k}={v!r}" if isinstance(v, str) else f"{k}={show(v)}" for k, v in inputs.items())
    return f"{operation}({', '.join(arguments)})"
