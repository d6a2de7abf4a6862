import gc
import os

import pytest
from hypothesis import HealthCheck, Phase, settings

from mlconform import UsageError

# The suite's matrices are tiny, and test processes run side by side.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")
# The tests start hundreds of processes, each of which would compile the worker again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# The cases of every operation stay in memory, and walking them for garbage took a tenth of the time.
gc.set_threshold(50_000, 20, 20)


def pytest_addoption(parser):
    parser.addoption(
        "--target", help="What tests/laws and tests/conformance check. The reference by default."
    )
    parser.addoption("--command", help="A program that speaks the protocol, in the place of --target.")
    parser.addoption(
        "--declare",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="A variant that the target follows.",
    )
    parser.addoption(
        "--as", dest="operation", help="The operation that a single function or class implements."
    )
    parser.addoption("--examples", type=int, default=15, help="Hypothesis examples for each property.")
    parser.addoption("--chapter", action="append", help="Run only the tests of this chapter.")
    parser.addoption(
        "--update-pins", action="store_true", help="Accept the present cases as the pinned ones."
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "chapter(name): the chapter of the spec that a test belongs to")
    config.addinivalue_line("markers", "law(theorem, rejects, whatever): see tests/laws/__init__.py")
    settings.register_profile(
        "seeded",
        max_examples=config.getoption("--examples"),
        derandomize=True,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        phases=[Phase.explicit, Phase.generate, Phase.shrink],
        # A slow or choosy target is not a wrong one. A property with no example at all still fails.
        suppress_health_check=[
            HealthCheck.too_slow,
            HealthCheck.filter_too_much,
            HealthCheck.function_scoped_fixture,
        ],
    )
    settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def shared_cases():
    """Let every check in this process use the same cases, so that each is drawn and solved once."""
    from support import drawn_once

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("mlconform.engine.cases.cases_of", drawn_once)
        yield


@pytest.fixture(scope="session")
def session(request):
    """Start the target that the command line names."""
    from mlconform.engine.options import read_options
    from mlconform.engine.session import Session

    option = request.config.getoption
    given = {
        "target": option("--target") or (None if option("--command") else "reference"),
        "command": option("--command"),
        "as": option("operation"),
        "declare": dict(entry.partition("=")[::2] for entry in option("--declare")),
        "jobs": 1,
        # The reference needs no shield, and a worker would add a third to the time.
        "in_process": not (option("--target") or option("--command")),
    }
    try:
        started = Session(read_options(given))
    except UsageError as error:
        pytest.exit(str(error), returncode=pytest.ExitCode.USAGE_ERROR)
    with started:
        yield started


def pytest_collection_modifyitems(config, items):
    if wanted := config.getoption("--chapter"):
        items[:] = [
            item for item in items if any(mark.args[0] in wanted for mark in item.iter_markers("chapter"))
        ]
