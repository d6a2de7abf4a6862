import pytest

from laws.implementation import Implementation, Served


@pytest.fixture(scope="session")
def served(session):
    return Served(session.target, session.options.declare)


@pytest.fixture
def ml(served, request):
    return Implementation(lambda _: served, request.node.get_closest_marker("law").kwargs["whatever"])


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    if "ml" not in pyfuncitem.funcargs:
        return (yield)
    with pyfuncitem.funcargs["ml"].skipping_if_all_is_declined():
        return (yield)


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.chapter(item.path.stem.removeprefix("test_")))
