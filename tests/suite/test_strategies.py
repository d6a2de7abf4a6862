"""The public strategies draw valid inputs for every operation, shrink, and leave Hypothesis as it was."""

import doctest
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, find, given, settings

from mlconform import UsageError, strategies
from mlconform.chapters import load
from mlconform.document.examples import reference_functions
from mlconform.document.spec import spec
from mlconform.strategies import counts, features, inputs, labels, margins, probabilities, sizes, vectors
from mlconform.vocabulary.case import admits
from mlconform.vocabulary.shapes import read_inputs
from support import OPERATIONS

# The check on speed is a timed test, so it alone is left out.
HEALTHY = settings(
    suppress_health_check=[HealthCheck.too_slow], max_examples=max(10, settings().max_examples // 2)
)


def smallest(strategy, condition):
    return find(strategy, condition, settings=settings(max_examples=1000))


@pytest.mark.parametrize("name", OPERATIONS)
def test_plain_inputs_are_a_call_in_the_core_domain(name):
    signature = spec().signatures[name]

    @HEALTHY
    @given(inputs(name))
    def is_a_call(drawn):
        assert admits(load(name), read_inputs(signature, drawn), "core")
        # The default kernel cannot do without its scale.
        assert drawn.keys() == signature.arguments.keys() | ({"gamma"} if name == "kernel_svm" else set())
        reference_functions()[name](**drawn)

    is_a_call()


@pytest.mark.parametrize("name", OPERATIONS)
def test_inputs_with_settings_and_stress_are_valid(name):
    @HEALTHY
    @given(inputs(name, optional=True, level="robust"))
    def is_valid(drawn):
        assert load(name).is_valid(read_inputs(spec().signatures[name], drawn))

    is_valid()


def test_a_setting_comes_on_request():
    weighted = inputs("ridge", optional=["sample_weight"])
    drawn = find(
        weighted, lambda drawn: len(drawn) > 3, settings=settings(max_examples=1000, phases=[Phase.generate])
    )
    assert list(drawn) == ["X", "y", "penalty", "sample_weight"]


def test_the_robust_level_leaves_the_core_domain():
    assert smallest(inputs("sigmoid", level="robust"), lambda drawn: drawn["z"].max() > 10)


def test_inputs_shrink():
    assert smallest(inputs("sigmoid"), lambda drawn: drawn["z"].max() > 4.5)["z"].tolist() == [5]


@pytest.mark.parametrize(
    ("strategy", "condition", "expected"),
    [
        (margins(), lambda m: m.min() < -2.5, [-3]),
        (probabilities(), lambda p: p.sum() > 0.9, [0.5, 0.5]),
        (counts(), lambda c: True, [1]),
        (labels(all_present=True), lambda y: True, [0, 1]),
        (features(), lambda X: X.max() > 1.5, [[2]]),
    ],
)
def test_a_building_block_shrinks(strategy, condition, expected):
    assert smallest(strategy, condition).tolist() == expected


n, d = sizes(), sizes()


@given(features(n, d), labels(n), vectors(d, 0.1, 0.3))
def test_arrays_share_a_size_keep_their_bounds_and_fit_float32(X, y, w):
    assert X.shape == (len(y), len(w))
    assert w.min() >= 0.1 and w.max() <= 0.3
    assert np.array_equal(X.astype(np.float32), X)


@pytest.mark.parametrize(
    ("name", "options", "advice"),
    [
        ("sigmiod", {}, "sigmoid"),
        ("ridge", {"optional": ["sample_weights"]}, "Did you mean sample_weight"),
        ("ridge", {"level": "hard"}, "core or robust"),
    ],
)
def test_a_mistaken_request_is_explained(name, options, advice):
    with pytest.raises(UsageError, match=advice):
        inputs(name, **options)


def test_importing_is_light_and_changes_nothing_in_hypothesis(tmp_path):
    program = """if True:
        import sys, mlconform
        assert not {"hypothesis", "numpy"} & sys.modules.keys()
        from hypothesis import configuration, settings
        def state():
            folder = configuration.storage_directory(intent_to_write=False)
            # Older versions return the path itself.
            return repr(settings.default), getattr(folder, "path", folder)
        before = state()
        from mlconform import strategies
        strategies.inputs("ridge")
        assert state() == before
    """
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


def test_the_page_shows_every_strategy_and_its_examples_run():
    page = Path(__file__).parents[2] / "docs/guide/laws.md"
    assert [name for name in strategies.__all__ if f"`{name}(" not in page.read_text("utf-8")] == []
    outcome = doctest.testfile(str(page), module_relative=False, optionflags=doctest.ELLIPSIS)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)
