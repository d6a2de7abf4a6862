"""A reader of the site can reach all the code of each operation, and meets no long helper twice on a page."""

import ast
import builtins
import inspect
import re
import symtable
import sys
import textwrap
from collections import Counter
from pathlib import Path

import pytest

import mlconform_reference
from mlconform.document.examples import reference_functions
from mlconform.document.spec import spec
from mlconform.site.generated import input_checks
from mlconform.site.reference import reference_box
from support import CHAPTERS, OPERATIONS, cases

FOLDER = Path(mlconform_reference.__file__).parent


def code_in(markdown):
    return textwrap.dedent(re.search(r"```[^\n]*python[^\n]*\n(.*?)\n *```", markdown, re.DOTALL)[1])


def within_reach(operation):
    """Return the code in an operation's box, and in the boxes that its links lead to."""
    boxes = [operation]
    for name in boxes:
        for page, linked in re.findall(r"\]\((\w+)\.md#(\w+)-reference\)", reference_box(name)):
            assert page == spec().signatures[linked].chapter
            boxes += [linked] * (linked not in boxes)
    return [code_in(input_checks.render()), *(code_in(reference_box(name)) for name in boxes)]


def library_imports():
    statements = [node for path in FOLDER.glob("*.py") for node in ast.parse(path.read_text("utf-8")).body]
    imports = [ast.unparse(node) for node in statements if isinstance(node, ast.Import | ast.ImportFrom)]
    return "\n".join(line for line in imports if FOLDER.name not in line)


@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_every_function_that_runs_is_shown(name):
    function, sample = reference_functions()[name], sorted(cases(name), key=lambda case: case.size)[5:15]
    called, earlier = set(), sys.gettrace()
    sys.settrace(lambda frame, event, argument: called.add(frame.f_code))
    try:
        for case in sample:
            function(**case.inputs)
    finally:
        sys.settrace(earlier)
    shown = "\n".join(within_reach(name))
    ran = [code for code in called if Path(code.co_filename).parent == FOLDER]
    assert ran
    assert [code.co_qualname for code in ran if inspect.getsource(code).strip() not in shown] == []


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_code_shown_leaves_no_name_undefined(name):
    """This also covers constants, types, and branches that no case takes."""
    source = "\n".join([library_imports(), *within_reach(name)])
    scopes = [symtable.symtable(source, name, "exec")]
    defined = {symbol.get_name() for symbol in scopes[0].get_symbols() if symbol.is_local()}
    for scope in scopes:
        scopes += scope.get_children()
    used = {symbol.get_name() for scope in scopes for symbol in scope.get_symbols() if symbol.is_global()}
    assert name in defined
    assert [unknown for unknown in used - defined - set(dir(builtins)) if unknown[:2] != "__"] == []


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_no_long_definition_is_on_a_page_twice(chapter):
    operations = [name for name, signature in spec().signatures.items() if signature.chapter == chapter.name]
    nodes = [node for name in operations for node in ast.parse(code_in(reference_box(name))).body]
    long = Counter(ast.unparse(node) for node in nodes if node.end_lineno - node.lineno >= 10)
    assert [source for source, count in long.items() if count > 1] == []


def test_helpers_follow_their_caller():
    names = re.findall(r"^(?:def|class) (\w+)", code_in(reference_box("decision_tree")), re.MULTILINE)
    story = ["decision_tree", "gini_gain", "grow", "best_cut", "midpoint", "tree_values"]
    assert [name for name in names if name in story] == story
