"""A started target with the requirements chosen for it, and a whole run over them."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from types import TracebackType
from typing import TYPE_CHECKING, Self

from mlconform import UsageError
from mlconform.document.spec import spec
from mlconform.engine.declarations import read_declarations
from mlconform.engine.report import OperationReport, Report, assemble
from mlconform.options import Options
from mlconform.spelling import suggestion
from mlconform.targets.launch import launch
from mlconform.text import printable

if TYPE_CHECKING:
    from mlconform.engine.examination import Examination
    from mlconform.vocabulary.case import Case

Progress = Callable[[str, int, int], None]


def select(patterns: Sequence[str]) -> list[str]:
    """Return the requirement ids that match. A bare operation or chapter name stands for all of its own."""
    rules = spec().requirements
    chosen: set[str] = set() if patterns else set(rules)
    for pattern in patterns:
        matching = {
            rule.id for rule in rules.values() if fnmatchcase(rule.id, pattern) or rule.operation == pattern
        }
        matching = matching or {
            r.id for r in rules.values() if spec().signatures[r.operation].chapter == pattern
        }
        if not matching:
            known = [*rules, *(f"{name}.*" if "*" in pattern else name for name in spec().signatures)]
            raise UsageError(f"No requirement matches {pattern}.{suggestion(pattern, known)}")
        chosen |= matching
    return [rule for rule in rules if rule in chosen]


class Session:
    def __init__(self, options: Options, subject: object = None) -> None:
        self.options = options
        self.selected = select(options.only)
        read_declarations(options.declare)
        wanted = list(dict.fromkeys(spec().requirements[rule].operation for rule in self.selected))
        self.target = launch(options, wanted, subject)
        try:
            # The target starts while the engine and NumPy load.
            from mlconform.engine.examiner import Patience

            self._patience = Patience()
            # When the operation is known already, its cases are drawn in that time too.
            known = [options.operation] if options.operation else wanted if len(wanted) == 1 else []
            self._drawn = {name: self._draw(name) for name in known}
            handshake = self.target.handshake
            self._declared = read_declarations(handshake.declarations, options.declare)
            self.operations = [name for name in wanted if name in handshake.operations]
            self.notes = [printable(note) for note in handshake.notes] + [
                f"The spec has no operation {printable(name, 80)}.{suggestion(name, spec().signatures)}"
                for name in handshake.operations
                if name not in spec().signatures
            ]
            if not self.operations:
                lack = "none of the selected operations" if options.only else "no operation of the spec"
                raise UsageError(
                    "\n".join([f"Nothing was checked: {options.label} offers {lack}.", *self.notes])
                )
        except BaseException:
            self.target.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.target.close()

    def examination(self, name: str) -> "Examination":
        from mlconform.chapters import load
        from mlconform.engine.examination import Examination
        from mlconform.engine.examiner import Examiner

        selected = {rule.id for rule in spec().requirements_of[name]}.intersection(self.selected)
        self._patience.more_operations = name != self.operations[-1]
        return Examination(Examiner(load(name), self.target, selected, self._patience), self._declared[name])

    def _draw(self, name: str) -> "list[Case]":
        from mlconform.chapters import load
        from mlconform.engine.cases import cases_of

        return cases_of(load(name), self.options.seed)

    def cases(self, name: str) -> "list[Case]":
        return self._drawn.pop(name, None) or self._draw(name)

    def examine(self, examination: "Examination") -> OperationReport:
        examination.run(self.cases(examination.examiner.operation.name))
        if self.options.search and self._patience.answered:
            examination.search(self.options.search / len(self.operations), self.options.seed)
        report = examination.report()
        for failure in report.failures:
            failure.rerun = self.options.rerun(failure.requirement)
        return report

    def run(self, progress: Progress | None = None) -> Report:
        """Examine every operation. An interrupt ends the run at once, with what was judged until then."""
        parts: list[OperationReport] = []
        examination = None
        interrupted = False
        try:
            for done, name in enumerate(self.operations):
                if progress:
                    progress(name, done, len(self.operations))
                examination = self.examination(name)
                parts.append(self.examine(examination))
                examination = None
        except KeyboardInterrupt:
            interrupted = True
            self.target.close()
            parts += [examination.report(diagnose=False)] if examination else []
        return assemble(
            self.options, self.target.handshake, self.selected, parts, self.notes, partial=interrupted
        )
