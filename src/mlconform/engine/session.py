"""A started target with the requirements chosen for it, from the first call to the report."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Self

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.engine.baseline import Entry, read_baseline, update_baseline
from mlconform.engine.declarations import read_declarations
from mlconform.engine.options import Options
from mlconform.engine.report import CUT_SHORT, NOT_OFFERED, OperationReport, Report, Result, verdict_of
from mlconform.engine.selection import named_operations, select
from mlconform.engine.wrapper import wrapper_for
from mlconform.spelling import suggestion
from mlconform.targets.bound import Bound
from mlconform.targets.launch import advice_to_scan, launch
from mlconform.targets.protocol import Fault, is_timeout
from mlconform.text import printable

# The engine and NumPy are imported late, while the target starts.
if TYPE_CHECKING:
    from mlconform.engine.call import Call
    from mlconform.engine.probes import Attempt
    from mlconform.engine.run import Run
    from mlconform.vocabulary.case import Case

Progress = Callable[[str, int, int], None]

_MOST_SILENT_OPERATIONS = 3
_LEAST_LADDER_SECONDS = 0.15


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the report on what was judged until then."""

    def __init__(self, report: Report) -> None:
        self.report = report


class Session:
    # Whether a variant passes undeclared, and how long a ladder may take if it has the run to itself.
    declares_variants = False
    ladder_seconds = 2.0

    def __init__(self, options: Options, subject: object = None, updating: bool = False) -> None:
        if updating and not options.baseline:
            raise UsageError("--update-baseline needs --baseline FILE.")
        self.options, self._updating = options, updating
        self._baseline = read_baseline(Path(options.baseline), updating) if options.baseline else None
        self.entries: dict[str, Entry] = {}
        self._silent: list[bool] = []
        self._unfinished: Run | None = None
        self._drawn: dict[str, list[Case]] = {}
        self.last_calls: list[Call] = []
        self.selected = select(options.only)
        read_declarations(options.declare)
        wanted = list(dict.fromkeys(spec().requirements[rule].operation for rule in self.selected))
        self.target = Bound(launch(options, wanted, subject))
        try:
            import mlconform.engine.results  # noqa: F401

            if options.operation or len(wanted) == 1:
                self._cases(options.operation or wanted[0])
            self._greet(wanted)
        except BaseException:
            self.target.close()
            raise

    def _greet(self, wanted: Sequence[str]) -> None:
        handshake, options = self.target.handshake, self.options
        own = {} if options.ignore_declarations and options.command else handshake.declarations
        self.declared = read_declarations(own, options.declare)
        self.notes = [printable(note) for note in handshake.notes] + [
            f"The spec has no operation {printable(name, 80)}.{suggestion(name, spec().signatures)}"
            for name in handshake.operations
            if name not in spec().signatures
        ]
        if not set(wanted).intersection(handshake.operations):
            lack = "none of the selected operations" if options.only else "no operation of the spec"
            lines = [f"Nothing was checked: {options.label} offers {lack}.", *self.notes]
            raise UsageError("\n".join([*lines, *advice_to_scan(options)]))
        due = {*handshake.operations, *named_operations(options.only)}
        due.update(self._baseline.operations if self._baseline and not self._updating else ())
        self.operations = [name for name in wanted if name in due]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self.target.close()

    def _cases(self, name: str) -> "list[Case]":
        from mlconform.chapters import load
        from mlconform.engine.cases import cases_of

        if name not in self._drawn:
            self._drawn = {name: cases_of(load(name), self.options.seed)}
        return self._drawn[name]

    def bind(self, name: str) -> "Attempt":
        """Find how to call an operation, and call it so from now on."""
        from mlconform.chapters import load
        from mlconform.engine.binding import could_not_be_called, find_binding

        attempt = find_binding(load(name), self.target, self.declared[name], self._cases(name))
        reads_more = attempt.answered and not attempt.proposal.plain
        self.target.choose(
            name, self.target.with_weights(name, attempt.proposal) if reads_more else attempt.proposal
        )
        if attempt.obstacle and could_not_be_called(attempt):
            self.target.give_up(name, f"it could not be called: {attempt.obstacle.problem}")
        return attempt

    def put(self, name: str) -> "Run":
        """Put every case of an operation to the target, by the binding that is chosen."""
        from mlconform.chapters import load
        from mlconform.engine.binding import with_own_intercept
        from mlconform.engine.budget import ask_within
        from mlconform.engine.limits import decline_beyond_limits
        from mlconform.engine.probes import restricted
        from mlconform.engine.run import Run

        proposal = self.target.handshake.proposals.get(name)
        selected = {rule.id for rule in spec().requirements_of[name]}.intersection(self.selected)
        declared = with_own_intercept(proposal, name, self.declared[name])
        run = self._unfinished = Run(load(name), self.target, selected, declared)
        cases = restricted(run.operation, self._cases(name), proposal.binding if proposal else {})
        if self.options.budget:
            run.cases += cases
            run.add(ask_within(run, cases, self.options.budget))
        else:
            run.put(cases)
        if self.options.limits == "decline":
            decline_beyond_limits(run)
        if self.target.jobs > 1 and not _fails_alone_too(run):
            self.target.restart()
            return self.put(name)
        return run

    def run(self, name: str) -> "Run":
        """Code that is written to the spec's interface is probed for another only if it fails."""
        first = self.target.handshake.proposals.get(name)
        if not (first and first.open):
            return self.put(name)
        if not first.plain:
            self.bind(name)
            return self.put(name)
        run = self.put(name)
        failing = run.failing_core()
        if not failing or any(isinstance(call.reply, Fault) for call in failing):
            return run
        if self.bind(name).proposal.binding != first.binding or name in self.target.handshake.unusable:
            return self.put(name)
        return run

    def examine(self, name: str) -> OperationReport:
        from mlconform.engine.results import report_on

        run = self.run(name)
        self._silent.append(any(is_timeout(call.reply) for call in run.calls[:1]))
        self.retell(run)
        searches = self.options.search and any(not call.problem for call in run.calls)
        notes = self._search(run) if searches else []
        report, self.last_calls = report_on(run), run.calls
        report.notes += notes
        self._unfinished = None
        for failure in report.failures:
            failure.rerun = self.options.rerun(failure.requirement)
        if self._baseline:
            self._apply_baseline(run, report)
        for result in report.results:
            binds = result.level == "core" or self.options.require == "robust"
            unmet = binds and result.verdict not in (None, "conforms")
            result.fails_run = result.requirement in report.problems if self._baseline else unmet
        return report

    def retell(self, run: "Run") -> None:
        from mlconform.engine.retelling.retell import allow_continued_fits, retell

        # Many operations share the time, down to what a quick library needs to climb.
        seconds = max(self.ladder_seconds / len(self.operations), _LEAST_LADDER_SECONDS)
        retell(run, seconds * self.options.timeout / Options().timeout, self.options.seed)
        if self.declares_variants:
            allow_continued_fits(run)

    def _search(self, run: "Run") -> list[str]:
        """Add the calls of a search, and return any notes on it."""
        from mlconform.engine.search import NothingGenerated, search
        from mlconform.engine.telling import is_retold

        passing = run.narrowed([rule for rule in run.judged().keys() - run.failing() if not is_retold(rule)])
        try:
            if passing.selected:
                run.add(search(passing, self.options.search / len(self.operations), self.options.seed))
        except NothingGenerated as error:
            return [f"--search ended early: {error}."]
        return []

    def _apply_baseline(self, run: "Run", report: OperationReport) -> None:
        from mlconform.engine.comparison import compare
        from mlconform.engine.recording import record

        assert self._baseline
        entry = self._baseline.entry(run.operation.name)
        if self._updating:
            entry = self.entries[run.operation.name] = record(run, report, entry, self.options.seed)
        compare(entry, run, report, self.options.seed)

    @property
    def has_fallen_silent(self) -> bool:
        return len(self._silent) == _MOST_SILENT_OPERATIONS and all(self._silent)

    def _examine_each(self, progress: Progress) -> Iterator[OperationReport]:
        for done, name in enumerate(self.operations):
            if self.has_fallen_silent:
                return
            progress(name, done, len(self.operations))
            yield self.examine(name)

    def report(self, progress: Progress | None = None) -> Report:
        """Examine every operation. An interrupt ends that at once."""
        from mlconform.engine.results import report_on

        parts: list[OperationReport] = []
        try:
            for part in self._examine_each(progress or (lambda *_: None)):
                parts.append(part)
        except KeyboardInterrupt:
            self.close()
            parts += [report_on(self._unfinished, diagnose=False)] if self._unfinished else []
            raise Interrupted(self._assemble(parts, partial=True)) from None
        unusable = self.target.handshake.unusable
        if unusable.keys() >= set(self.operations):
            name = self.operations[0]
            reason = f"Nothing was checked in {self.options.label}: for {name}, {unusable[name]}"
            raise UsageError(f"{reason}\n{wrapper_for(self.options.target, name, self.options)}")
        report = self._assemble(parts, partial=False)
        if self._updating and report.verdict:
            gone = {result.operation for result in report.results}.difference(self.operations)
            entries = self.entries | {name: Entry() for name in gone}
            ran = {result.requirement for result in report.results if result.message != CUT_SHORT}
            report.notes += update_baseline(Path(self.options.baseline), entries, ran)
        return report

    def _assemble(self, parts: Sequence[OperationReport], partial: bool) -> Report:
        options, handshake = self.options, self.target.handshake
        parts = sorted(parts, key=lambda part: self.operations.index(part.operation))
        found = {result.requirement: result for part in parts for result in part.results}
        not_run = "not run" if partial else CUT_SHORT
        results = [
            found.get(rule.id)
            or Result.unsupported(rule, not_run if rule.operation in self.operations else NOT_OFFERED)
            for rule in map(spec().requirements.__getitem__, self.selected)
        ]
        problems = [line for part in parts for lines in part.problems.values() for line in lines]
        finds = [line for part in parts for lines in part.finds.values() for line in lines]
        return Report(
            target=printable(options.label),
            name=printable(handshake.name, 200),
            version=printable(handshake.version, 1000),
            verdict=None if partial else verdict_of(results),
            partial=partial,
            require=options.require,
            seed=options.seed,
            cases=sum(part.cases for part in parts),
            declined=sum(part.declined for part in parts),
            operations_checked=[part.operation for part in parts if part.cases],
            operations_in_spec=len(spec().signatures),
            choices={f"{p.operation}.{name}": value for p in parts for name, value in p.choices.items()},
            declared={f"{p.operation}.{name}": value for p in parts for name, value in p.declared.items()},
            bindings=handshake.bindings,
            reach={part.operation: part.reach for part in parts if part.reach},
            notes=[*self.notes, *(f"{part.operation}: {note}" for part in parts for note in part.notes)],
            baseline_problems=list(dict.fromkeys(problems)) if self._baseline else None,
            baseline_finds=list(dict.fromkeys(finds)),
            baseline_update=options.updating_command() if problems or finds else "",
            failures=[failure for part in parts for failure in part.failures],
            results=results,
        )


def _fails_alone_too(run: "Run") -> bool:
    """Processes that run side by side may disturb each other, so repeat each failure in one."""
    broken: dict[Call, set[str]] = {}
    for rule, calls in run.failing().items():
        for call in calls:
            broken.setdefault(call, set()).add(rule)
    # A fault is slow to repeat, so only one is, and only where it would fail the target.
    faults = [call for call in broken if isinstance(call.reply, Fault) and call.case.level == "core"]
    for call in [call for call in broken if not isinstance(call.reply, Fault)] + faults[:1]:
        again = run.narrowed(broken[call]).ask_one(call.case)
        if again and any(again.finding(rule, run.conventions).passed for rule in broken[call]):
            return False
    return True
