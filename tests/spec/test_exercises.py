"""Each exercise can be got wrong and can be got right, by the judge that the page runs."""

import re
from pathlib import Path

import msgspec
import pytest

from mlconform.document.exercises import ExerciseBlock, exercises_by_chapter
from mlconform.document.proofs import prove
from mlconform.document.spec import FENCE, read_block
from mlconform.site.exercises.answers import expected
from mlconform.site.exercises.judging import check_code, scan_code
from mlconform.site.exercises.programs import rules_to_meet, solution, starter
from support import in_chapter

EXERCISES = [(chapter, one) for chapter, own in exercises_by_chapter().items() for one in own]
PROGRAMS = [in_chapter(chapter, one, name=one.name) for chapter, one in EXERCISES if one.operation]
QUESTIONS = [in_chapter(chapter, one, name=one.name) for chapter, one in EXERCISES if one.answer]
HOME_PAGE = (Path(__file__).parents[2] / "docs" / "index.md").read_text("utf-8")
WRONG_AUC = dict(FENCE.findall(HOME_PAGE))["python"]


def test_every_lesson_has_exercises():
    assert [chapter for chapter, own in exercises_by_chapter().items() if not own] == []


def test_names_are_unique():
    names = [one.name for _, one in EXERCISES]
    assert [name for name in names if names.count(name) > 1] == [], "give one of them an id"


@pytest.mark.parametrize("exercise", PROGRAMS)
def test_the_starter_fails(exercise):
    feedback = check_code(starter(exercise), exercise.operation, rules_to_meet(exercise))
    [target] = feedback.targets
    assert not feedback.solved
    assert target.failures, target.remarks
    if exercise.mend:
        assert exercise.starter or not re.search(r"import .*\b(reference|right)\b", starter(exercise))
        named = [failure.links.get("This mistake", "") for failure in target.failures]
        assert any(place.endswith(exercise.mend.replace(".", "-")) for place in named), target.failures


@pytest.mark.parametrize("exercise", PROGRAMS)
def test_the_solution_passes(exercise):
    feedback = check_code(solution(exercise), exercise.operation, rules_to_meet(exercise))
    assert feedback.solved, feedback.targets


@pytest.mark.parametrize("exercise", QUESTIONS)
def test_an_answer_can_be_typed_and_a_formula_is_proved(exercise):
    values = expected(exercise)["values"]
    if exercise.let:
        assert len(set(values)) > 1
        assert prove(exercise.claim).undecided == []


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ('write = "gini"\nanswer = "1"', "exactly one"),
        ('write = "gini"\nfix = { a = "b" }', "takes no fix"),
        ('mend = "gini.purity"', "either fix or solution"),
        ('answer = "1"\nid = "a"\nask = "b"', "needs id, ask, hint and worked"),
    ],
)
def test_a_faulty_block_is_refused(body, problem):
    with pytest.raises(msgspec.ValidationError, match=problem):
        read_block(body, ExerciseBlock)


def test_a_failure_has_a_small_input_a_cause_and_links_and_no_commands():
    [failure, *_] = check_code(WRONG_AUC, "roc_auc").targets[0].failures
    assert failure.evidence.startswith("roc_auc(y_true=[0, 1], ")
    assert "mlconform" not in failure.evidence
    assert failure.cause.startswith("tied scores are counted as wins")
    assert list(failure.links) == ["Read the lesson", "The rule", "This mistake"]


def test_fragile_code_solves_an_exercise_unless_that_is_what_it_is_about():
    code = "import numpy as np\ndef softmax(scores):\n    return np.exp(scores) / np.exp(scores).sum()\n"
    assert check_code(code, "softmax").solved
    assert not check_code(code, "softmax", ["softmax.overflow"]).solved


@pytest.mark.parametrize(
    ("code", "words"),
    [("def gini(:", "SyntaxError"), ("def other(): pass", "It has no gini"), ("exit()", "sys.exit")],
)
def test_code_that_cannot_run_is_told_why(code, words):
    feedback = check_code(code, "gini")
    assert not feedback.solved
    assert words in feedback.targets[0].remarks[0]


@pytest.mark.parametrize("judge", [scan_code, lambda code: check_code(code, "gini")])
def test_a_missing_package_is_named_and_no_folder_is(judge):
    code = (
        "import math\nfrom absent.metrics import purity\ndef gini(counts):\n    return 1 - purity(counts)\n"
    )
    reason, remark = judge(code).targets[0].remarks
    assert "--python" not in reason
    assert remark.endswith("the standard library, and no absent.")
    assert 'File "my_ml.py"' in judge("def gini(counts:\n    return 1").targets[0].remarks[0]


def test_the_search_for_a_cause_is_a_step_of_its_own():
    steps = []
    check_code(WRONG_AUC, "roc_auc", announce=steps.append)
    assert [step.partition(".")[0] for step in steps] == ["Some cases fail"]


def test_only_the_start_of_what_is_printed_is_kept():
    assert check_code("def gini(counts):\n    print('x' * 999)", "gini").printed == ("x" * 999 + "\n") * 4


def test_a_scan_needs_no_second_process(monkeypatch):
    monkeypatch.delattr("subprocess.Popen")
    monkeypatch.delattr("threading.Thread.start")
    feedback = scan_code(
        WRONG_AUC + "def gini(counts):\n    return 1 - ((counts / sum(counts)) ** 2).sum()\n"
    )
    assert [target.verdict for target in feedback.targets] == ["fails", "conforms"]
