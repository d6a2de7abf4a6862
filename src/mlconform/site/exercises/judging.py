"""Judges a reader's code with the suite. This runs in the browser, which has no second process."""

import ast
import contextlib
import io
import sys
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.engine.options import Options, scan_options
from mlconform.engine.report import Failure, Report
from mlconform.engine.run import Run
from mlconform.engine.session import Session
from mlconform.engine.several import scan
from mlconform.reports import several
from mlconform.reports.explanation import details, headline, unexpected
from mlconform.site.links import lesson_place, pitfall_place, requirement_place
from mlconform.text import counted

FILE = "my_ml.py"
_MOST_PRINTED = 4000
_ADVICE_FOR_A_TERMINAL = ". Install it, or name an environment that has it with --python"
# Tells the page what is being done. The page stops a step that takes too long, so each one is announced.
Announce = Callable[[str], None]


class ShownFailure(Struct):
    level: str
    headline: str
    rule: str
    evidence: str
    cause: str
    # The words of each link, and its place from the folder of the chapters.
    links: dict[str, str]


class ShownTarget(Struct):
    verdict: str
    title: str = ""
    remarks: list[str] = []
    failures: list[ShownFailure] = []


class Feedback(Struct):
    """All that the page shows, as plain text."""

    solved: bool
    summary: str
    targets: list[ShownTarget] = []
    printed: str = ""


class _AsStated(Session):
    """The exercise states the interface, so a failure is not taken as a sign of another."""

    ladder_seconds = 0.15

    def __init__(self, options: Options, announce: Announce) -> None:
        super().__init__(options)
        self._announce = announce

    def run(self, name: str) -> Run:
        run = self.put(name)
        if run.failing():
            self._announce("Some cases fail. Looking for the smallest, and for the cause…")
        return run


class _Printed(io.StringIO):
    """A `print` in the code runs on hundreds of cases, or for ever."""

    def write(self, text: str) -> int:
        super().write(text[: _MOST_PRINTED - self.tell()])
        return len(text)


@contextlib.contextmanager
def _saved(code: str) -> Iterator[_Printed]:
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path(FILE).write_text(code, "utf-8", errors="replace")
        with contextlib.redirect_stdout(_Printed()) as printed, contextlib.redirect_stderr(printed):
            yield printed


def _why_it_did_not_run(reason: str, code: str) -> list[str]:
    """The reader has no folders, and cannot install anything."""
    lines = [reason.replace(f"{Path.cwd()}/", "").replace(_ADVICE_FOR_A_TERMINAL, "")]
    if missing := sorted(name for name in _imported(code) if name not in sys.modules and not find_spec(name)):
        lines.append(f"This page has NumPy and the standard library, and no {' or '.join(missing)}.")
    return lines


def _imported(code: str) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        return set()
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    return {module.partition(".")[0] for module in modules}


def check_code(
    code: str, operation: str, rules: Sequence[str] = (), announce: Announce = lambda _: None
) -> Feedback:
    """It is solved if every core requirement is met, and these `rules` too."""
    options = Options(target=f"{FILE}:{operation}", operation=operation, only=[f"{operation}.*"])
    with _saved(code) as printed:
        try:
            with _AsStated(replace(options, in_process=True), announce) as session:
                report = session.report()
        except UsageError as error:
            remarks = _why_it_did_not_run(str(error), code)
            return Feedback(False, "The code could not be run.", [ShownTarget("none", remarks=remarks)])
    unmet = {result.requirement for result in report.results if result.verdict not in (None, "conforms")}
    solved = bool(report) and not unmet.intersection(rules)
    declined = [result.message for result in report.results if result.verdict == "incomplete"]
    remarks = [f"It declined some cases: {why}" for why in declined[:1]]
    shown = ShownTarget(report.verdict or "none", remarks=remarks, failures=_failures(report))
    return Feedback(solved, _in_a_sentence(report, solved), [shown], printed.getvalue())


def _in_a_sentence(report: Report, solved: bool) -> str:
    cases = counted(report.cases, "case")
    if report.verdict == "conforms":
        return f"Solved. It conforms on all {cases}."
    if solved:
        return "Solved. It is right on ordinary inputs, and fragile on extreme ones. Can you mend that too?"
    if report.verdict == "fragile":
        return "Not yet. It is right on ordinary inputs, and still fragile on the extreme ones in question."
    return f"Not yet. Tried on {cases}, it {'fails' if report.verdict == 'fails' else 'is incomplete'}."


def scan_code(code: str, announce: Announce = lambda _: None) -> Feedback:
    options = replace(scan_options({"jobs": 1}), in_process=True)
    with _saved(code) as printed:
        summary = scan([Path(FILE)], options, lambda _, done, count: announce(f"Judged {done} of {count}…"))
        targets = [
            ShownTarget(
                target.verdict or "none",
                f"{target.name}, on line {target.line}, as {target.operation}",
                several.context(target) if target.loaded else _why_it_did_not_run(target.reason, code),
                _failures(target),
            )
            for target in summary.worst_first
        ]
    mentions = [f"{heading}: {', '.join(lines)}" for heading, lines in several.mentions(summary).items()]
    if not (targets or mentions):
        mentions = ["Give each function or class a name that says what it is, such as sigmoid or KNN."]
    targets += [ShownTarget("none", remarks=mentions)] * bool(mentions)
    words = f"{summary.summary}." if summary.targets else "No implementation was found."
    return Feedback(bool(summary), words, targets, printed.getvalue())


def _failures(report: Report) -> list[ShownFailure]:
    return [_shown(failure, report) for failure in unexpected(report)]


def _shown(failure: Failure, report: Report) -> ShownFailure:
    rule = spec().requirements[failure.requirement]
    # The lines that are left out name commands, and a page has links for them.
    *evidence, _ = details(replace(failure, cause="", declare=[], rerun=""), report.results)
    links = {"Read the lesson": lesson_place(rule), "The rule": requirement_place(rule.id)}
    if failure.pitfall:
        links["This mistake"] = pitfall_place(rule.operation, failure.pitfall)
    return ShownFailure(
        failure.level, headline(failure), failure.text, "\n".join(evidence), failure.cause, links
    )


def respond(request: str, announce: Announce) -> str:
    """Answer the page's worker, in JSON."""
    task = msgspec.json.decode(request)
    if "operation" in task:
        feedback = check_code(task["code"], task["operation"], task["rules"], announce)
    else:
        feedback = scan_code(task["code"], announce)
    return msgspec.json.encode(feedback).decode()
