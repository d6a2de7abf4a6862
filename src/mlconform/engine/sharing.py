"""Shares out the operations of a bundled adapter among processes, each of which does its own judging."""

import multiprocessing
from collections.abc import Iterator
from multiprocessing.pool import AsyncResult

from msgspec.structs import replace

from mlconform.engine.baseline import Entry
from mlconform.engine.options import Options
from mlconform.engine.report import OperationReport
from mlconform.engine.session import Progress, Session
from mlconform.targets.launch import LIBRARY_JOBS, is_adapter
from mlconform.targets.system import leave_signals_to_the_parent

_Examined = tuple[OperationReport, Entry | None]

# Each helping process keeps one, from its first task to its end.
_helping: list[Session] = []


def session_for(options: Options, updating: bool) -> Session:
    """The copies of an adapter cannot disturb each other, which is not known of any other target."""
    jobs = options.jobs or LIBRARY_JOBS
    is_shared = is_adapter(options.target) and jobs > 1 and not options.in_process
    return _Shared(options, jobs, updating) if is_shared else Session(options, updating=updating)


class _Shared(Session):
    def __init__(self, options: Options, jobs: int, updating: bool) -> None:
        alone = replace(options, jobs=1)
        # These are forked before the session has threads.
        self._helpers = [multiprocessing.Pool(1, leave_signals_to_the_parent) for _ in range(jobs - 1)]
        self._started = [helper.apply_async(_start, (alone, updating)) for helper in self._helpers]
        try:
            super().__init__(alone, updating=updating)
        except BaseException:
            self._dismiss_helpers()
            raise

    def _dismiss_helpers(self) -> None:
        for helper in self._helpers:
            helper.terminate()

    def close(self) -> None:
        super().close()
        self._dismiss_helpers()

    def _examine_each(self, progress: Progress) -> Iterator[OperationReport]:
        jobs, total = len(self._helpers) + 1, len(self.operations)
        own = self.operations[::jobs]
        pending = {
            name: helper.apply_async(_examine, (name,))
            for first, helper in enumerate(self._helpers, 1)
            for name in self.operations[first::jobs]
        }
        while own or pending:
            ready = [name for name, result in pending.items() if result.ready()]
            name = (ready or own or list(pending))[0]
            progress(name, total - len(own) - len(pending), total)
            if name in pending:
                yield self._received(pending.pop(name))
            elif self.has_fallen_silent:
                return
            else:
                yield self.examine(own.pop(0))
        for helper in self._helpers:
            helper.apply(_finish)
            helper.close()
            helper.join()

    def _received(self, result: AsyncResult[_Examined]) -> OperationReport:
        for started in self._started:
            started.get()
        report, entry = result.get()
        if entry:
            self.entries[report.operation] = entry
        return report


def _start(options: Options, updating: bool) -> None:
    _helping.append(Session(options, updating=updating))


def _finish() -> None:
    while _helping:
        _helping.pop().close()


def _examine(name: str) -> _Examined:
    [session] = _helping
    return session.examine(name), session.entries.get(name)
