"""The words of a report on several targets, shared by all of its forms."""

import re
import textwrap
from collections.abc import Iterator

from mlconform.engine.summary import Mention, Summary, TargetReport
from mlconform.reports.bindings import binding_in_words
from mlconform.reports.explanation import unexpected
from mlconform.text import comparison, counted

COLUMNS = ("Where", "Name", "Operation", "Verdict", "Why")
RIGHTS = "Only definitions were loaded, in a scratch folder. They ran with your rights: that is no sandbox."


def variants_in_words(target: TargetReport) -> str:
    limits = {
        **target.binding.get("fixed", {}),
        **({"columns": target.binding["columns"]} if "columns" in target.binding else {}),
    }
    return ", ".join(f"{name}={value}" for name, value in {**target.variants, **limits}.items())


def _in_brief(target: TargetReport) -> str:
    """The row has the target's name already, and the details have the quoted lines and the wrapper."""
    text = target.reason.removeprefix("it ").removeprefix(f"{target.target} ")
    return re.sub(r'(?s)File ".*?", (line \d+)\n.*\n(\w+Error: .*)', r"\2 (\1)", text)


def why(target: TargetReport) -> str:
    """Return the cause in a few words."""
    failures = unexpected(target)
    if target.verdict is None:
        text = _in_brief(target) or target.summary
    elif target.verdict == "incomplete":
        text = "declined: " + next(
            result.message for result in target.results if result.verdict == "incomplete"
        )
    elif target.baseline_problems:
        text = f"differs from the baseline: {target.baseline_problems[0]}"
    elif failures:
        first = failures[0]
        result = next(result for result in target.results if result.requirement == first.requirement)
        rule = first.requirement if not target.operation else first.requirement.partition(".")[2]
        plain = f"wrong from {result.breaking_point}" if result.breaking_point else ""
        plain = plain or comparison(rule, first.expected, first.got)
        text = re.split(r"(?<=[a-z0-9)])[.:] ", first.cause)[0] or first.error.partition(" (at ")[0] or plain
    elif target.baseline_problems is not None and target.verdict != "conforms":
        text = "as in the baseline"
    else:
        skipped = f"{counted(target.left_out, 'case')} left out for lack of time" * bool(target.left_out)
        text = "; ".join(filter(None, [skipped, variants_in_words(target)]))
    return textwrap.shorten(text.rstrip("."), 90, placeholder=" ...")


def rows(summary: Summary) -> Iterator[tuple[str, ...]]:
    for target in summary.worst_first:
        operation = target.operation or ", ".join(target.operations_checked[:3]) + ", ..." * (
            len(target.operations_checked) > 3
        )
        yield target.place, target.name, operation, target.verdict or "none", why(target)


def title(target: TargetReport) -> str:
    return " ".join(filter(None, [target.place, target.name, target.operation and f"as {target.operation}"]))


def context(target: TargetReport) -> list[str]:
    """Return how it was called, and what the verdict rests on."""
    if target.verdict is None:
        return [*target.reason.splitlines(), *target.wrapper.splitlines()]
    bindings = {target.name: target.binding} if target.binding else target.bindings
    lines = [f"Called as {binding_in_words(name, binding)}" for name, binding in bindings.items()]
    return lines + [f"Variants: {variants_in_words(target)}"] * bool(variants_in_words(target)) + target.notes


def mentions(summary: Summary) -> dict[str, list[str]]:
    def listed(found: list[Mention], reasons: bool = False) -> list[str]:
        return [f"{one.path}{':' * bool(one.name)}{one.name}" + f" ({one.reason})" * reasons for one in found]

    groups = {
        "Looks like a model, and is outside the spec": listed(summary.outside_the_spec),
        "Named like an operation, and passed over as something else": listed(summary.passed_over),
        "Could not be read or loaded": listed(summary.unreadable, reasons=True),
    }
    return {heading: list(dict.fromkeys(lines)) for heading, lines in groups.items() if lines}
