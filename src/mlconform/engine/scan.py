"""Judges one candidate of a scan: finds its operation and binding, and accuses only what it recognises."""

import re
from contextlib import ExitStack

import numpy as np
from msgspec.structs import replace

from mlconform.engine.binding import SLIPS
from mlconform.engine.budget import NO_TIME
from mlconform.engine.call import Call
from mlconform.engine.options import Options
from mlconform.engine.probes import Attempt
from mlconform.engine.scanning import Scanning
from mlconform.engine.summary import TargetReport, reason_for
from mlconform.engine.wrapper import wrapper_for
from mlconform.targets.bound import TOO_SLOW
from mlconform.targets.discovery.candidates import Candidate
from mlconform.targets.discovery.words import Certainty, is_fit
from mlconform.targets.system import join_command
from mlconform.targets.worker.calling.trees import NODES
from mlconform.text import printable
from mlconform.vocabulary.shapes import has_nan

# The shares of the limit on time for the probes of a first guess, and for those of any other.
_FIRST_PROBES, _LATER_PROBES = 0.6, 0.25
_OF_ONE_COLUMN = r"simple|univari|single"
# These say that the code could not run here, which is no fault of its mathematics.
_OF_THE_SURROUNDINGS = (
    "ModuleNotFoundError",
    "ImportError",
    "FromScript",
    "SyntaxError",
    "FileNotFoundError",
)


def judge_candidate(candidate: Candidate, options: Options) -> TargetReport:
    """The report has no verdict, and says why, if the code cannot be called or is something else."""
    try:
        with ExitStack() as stack:
            return _judge(candidate, options, stack)
    except Exception as error:
        return _unjudged(candidate, candidate.guess.operations[0], reason_for(error), options, loaded=False)


def _judge(candidate: Candidate, options: Options, stack: ExitStack) -> TargetReport:
    target = f"{candidate.file}:{candidate.guess.name}"
    sessions: dict[str, Scanning] = {}
    for operation in candidate.guess.operations:
        is_likely = not sessions and candidate.guess.certainty > Certainty.REMOTE
        own = replace(options, target=target, operation=operation)
        sessions[operation] = stack.enter_context(Scanning(own))
        attempt = sessions[operation].probe(operation, _FIRST_PROBES if is_likely else _LATER_PROBES)
        if attempt and attempt.variants is not None and attempt.decided:
            break
    operation, session = max(
        sessions.items(), key=lambda item: _merit(item[1], candidate.guess.operations.index(item[0]))
    )
    attempt = session.attempt
    # A name speaks for every kind of tree or of SVM, and for no other later guess.
    first = candidate.guess.operations[0]
    is_kin = operation == first or any(
        operation.endswith(kind) and first.endswith(kind) for kind in ("tree", "svm")
    )
    is_named = candidate.guess.certainty > Certainty.POSSIBLE and is_kin
    candidate = candidate.among([operation]) or candidate
    if attempt is None:
        unjudged = _unjudged(candidate, operation, session.target.handshake.unusable[operation], options)
        return replace(
            unjudged, passed_over=unjudged.passed_over or candidate.guess.certainty != Certainty.SURE
        )
    # A decline has no kind, and a misspelt name is a fault however the code is called.
    is_declined = attempt.obstacle and not attempt.obstacle.kind_of_problem
    if attempt.answered < 0.5 and not (is_declined or _meets_a_slip(attempt) or _is_confirmed(attempt)):
        return _not_called(candidate, attempt, attempt.obstacle, options)
    # Answers in the right order may lack only a variant that the probes do not try, such as a guard.
    is_doubtful = candidate.guess.certainty <= Certainty.POSSIBLE and not _behaves_like_it(attempt)
    if is_doubtful and attempt.resemblance < 0.95:
        return _passed_over(candidate, operation)

    # A function that only prints its result returns None, which reads as NaN.
    is_silent = not is_fit(operation) and attempt.calls and all(map(_is_nothing, attempt.calls))
    if is_silent or session.target.traits(operation).is_empty:
        return _unjudged(candidate, operation, "it returns nothing, or NaN", options)

    session.operations = [operation]
    report = session.report()
    for call in session.last_calls:
        if call.kind_of_problem in _OF_THE_SURROUNDINGS and call.case.level == "core":
            return _not_called(candidate, attempt, call, options)
    matches_a_pitfall = any(failure.pitfall for failure in report.failures)
    if report.verdict == "fails" and (
        is_doubtful or not _is_recognised(candidate, attempt, matches_a_pitfall, is_named)
    ):
        return _passed_over(candidate, operation)
    # Under a binding that is a guess, an answer that is never shown to be right may come from no fit at all.
    is_unproven = attempt.proposal.guesses or candidate.guess.certainty <= Certainty.POSSIBLE
    if report.verdict == "incomplete" and is_unproven and not _is_ever_right(session):
        return _unjudged(candidate, operation, "it answers, but never closely enough to be judged", options)
    flags = ["--python", options.python] * bool(options.python)
    flags += ["--ignore-declarations"] * options.ignore_declarations
    flags += ["--timeout", f"{options.timeout:g}"] * (options.timeout != Options().timeout)
    for failure in report.failures:
        failure.rerun = join_command(
            ["mlconform", "scan", candidate.file, *flags, "--only", failure.requirement]
        )
    binding = session.target.handshake.proposals[operation].binding
    variants = {key.partition(".")[2]: value for key, value in report.declared.items()}
    return TargetReport.of(
        report,
        **candidate.place(),
        file=_as_unicode(candidate.file),
        operation=operation,
        binding=binding,
        variants=variants,
        left_out=sum(call.reply in (TOO_SLOW, NO_TIME) for call in session.last_calls),
    )


def _merit(session: Scanning, rank: int) -> float:
    """A later guess counts only if the code mostly behaves like it."""
    attempt = session.attempt
    return (attempt.merit if attempt and (not rank or _behaves_like_it(attempt)) else -1) - 0.3 * rank


def _is_ever_right(session: Scanning) -> bool:
    conventions = session.conventions
    return any(call.is_judged(conventions) and call.passes(conventions) for call in session.last_calls)


def _meets_a_slip(attempt: Attempt) -> bool:
    """A value that we guessed may skip the branch that sets a variable, or may not be the data at all."""
    kind, binding = attempt.obstacle.kind_of_problem if attempt.obstacle else "", attempt.proposal.binding
    may_be_ours = kind == "UnboundLocalError" or (kind == "DependsOnScript" and "fit" not in binding)
    return kind in SLIPS and not (may_be_ours and attempt.proposal.guesses)


def _is_confirmed(attempt: Attempt) -> bool:
    """Right answers to some probes show that the binding is right, though it raises on most."""
    answered = [
        call for call in attempt.calls if not call.problem and call.is_judged(attempt.run.conventions)
    ]
    is_sure = not (attempt.proposal.guesses or attempt.proposal.fallback)
    return is_sure and sum(call.passes(attempt.run.conventions) for call in answered) >= 2


def _behaves_like_it(attempt: Attempt) -> bool:
    return attempt.passed >= 0.5 and attempt.decided > 0


def _is_recognised(candidate: Candidate, attempt: Attempt, matches_a_pitfall: bool, is_named: bool) -> bool:
    """Say whether wrong code is surely trying to be this operation, and is called as its author meant."""
    binding, is_formula = attempt.proposal.binding, not is_fit(attempt.run.operation.name)
    if candidate.guess.certainty == Certainty.REMOTE or (binding.get("fixed") and attempt.variants is None):
        return False
    if _meets_a_slip(attempt):
        return True
    # A function that only prints its result returns None, which reads as NaN.
    if is_formula and all(has_nan(call.output) for call in attempt.calls):
        return False
    # Any two good classifiers agree on most labels.
    if _only_classifies(attempt) or (not is_named and all(map(_shows_only_labels, attempt.calls))):
        return False
    if binding.get("call") == NODES:
        return attempt.passed >= 0.75
    understood = not attempt.proposal.guesses and "X_with_y" not in binding.get("arguments", {}).values()
    # A formula that needs more than the operation's inputs is likely to be one of its relatives.
    passed = {**binding.get("arguments", {}), **binding.get("call_arguments", {})}
    if is_formula and not understood and len(passed) > len(attempt.run.operation.signature.arguments):
        return attempt.passed >= 0.5 and attempt.resemblance >= 0.7
    # Called in a way that its author never meant, right code gives nonsense that may match any pitfall.
    is_as_named = binding.get("columns") == 1 and re.search(_OF_ONE_COLUMN, candidate.guess.name.lower())
    is_unusual = is_formula or binding.keys() & {"columns", "transposed", "reads"}
    if attempt.proposal.fallback and is_unusual and not is_as_named:
        least = 0.9 if is_formula and "y" in binding else 0.7
        return attempt.resemblance >= least or (attempt.passed >= 0.5 and not is_formula)
    if candidate.guess.certainty == Certainty.SURE and understood:
        return True
    return matches_a_pitfall or attempt.passed >= 0.5 or attempt.resemblance >= 0.7


def _is_nothing(call: Call) -> bool:
    return not call.problem and has_nan(call.output)


def _shows_only_labels(call: Call) -> bool:
    shown = call.output if isinstance(call.output, dict) else {}
    return _has_classes(call) and shown.keys() <= {"labels", "predictions"}


def _has_classes(call: Call) -> bool:
    return np.asarray(call.case.inputs.get("y", 0.0)).dtype.kind == "i"


def _only_classifies(attempt: Attempt) -> bool:
    """A supposed regression that answers with nothing but two labels is some classifier."""
    regressed = [call for call in attempt.calls if isinstance(call.output, dict) and not _has_classes(call)]
    answers = [call.output.get(field, ()) for call in regressed for field in ("fitted", "predictions")]
    values = {float(value) for one in answers for value in np.ravel(one)}
    return values in ({0, 1}, {-1, 1})


def _passed_over(candidate: Candidate, operation: str) -> TargetReport:
    reason = f"it does not behave like {operation}"
    return TargetReport.unjudged(**candidate.place(), operation=operation, reason=reason, passed_over=True)


def _not_called(
    candidate: Candidate, attempt: Attempt, obstacle: Call | None, options: Options
) -> TargetReport:
    operation = attempt.run.operation.name
    loaded = not (obstacle and obstacle.kind_of_problem in _OF_THE_SURROUNDINGS)
    # As in precision(number, digits): a word with other meanings, and no parameter that speaks for ours.
    is_foreign = attempt.proposal.guesses >= len(attempt.run.operation.signature.arguments) > 1
    if loaded and is_foreign and candidate.guess.certainty != Certainty.SURE and not is_fit(operation):
        return _passed_over(candidate, operation)
    reason = f"it could not be called: {obstacle.problem if obstacle else _without_an_error(attempt)}"
    return replace(_unjudged(candidate, operation, reason, options, loaded), binding=attempt.proposal.binding)


def _without_an_error(attempt: Attempt) -> str:
    errors = (one.error for call in attempt.calls for one in call.findings(attempt.run.conventions).values())
    return next(filter(None, errors), "it takes none of the cases in the time that it has")


def _unjudged(
    candidate: Candidate, operation: str, reason: str, options: Options, loaded: bool = True
) -> TargetReport:
    """No wrapper helps code that does not load."""
    target = f"{candidate.file}:{candidate.guess.name}"
    return TargetReport.unjudged(
        **candidate.place(),
        file=_as_unicode(candidate.file),
        operation=operation,
        reason=printable(reason, 600),
        loaded=loaded,
        wrapper=printable(wrapper_for(target, operation, options)) if loaded else "",
        passed_over=candidate.guess.certainty <= Certainty.POSSIBLE or candidate.guess.is_part,
    )


def _as_unicode(file: str) -> str:
    return file.encode(errors="backslashreplace").decode()
