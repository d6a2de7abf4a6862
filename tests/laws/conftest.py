from functools import cache

import pytest

from laws.implementation import Implementation, Served


@pytest.fixture(scope="session")
def serving(session):
    """Return a function that gives the target, once it has found how to call an operation as `check` does."""
    served = Served(session.target, session.options.declare)

    @cache
    def bound(operation):
        first = session.target.handshake.proposals.get(operation)
        if first and first.open:
            served.declared[operation] = session.run(operation).declared
            if fixed := session.target.handshake.proposals[operation].binding.get("fixed"):
                return f"{operation} has its {' and '.join(fixed)} built in"
        return session.target.handshake.unusable.get(operation)

    def serve(operation):
        if obstacle := bound(operation):
            pytest.skip(obstacle)
        return served

    return serve


@pytest.fixture
def ml(serving, request):
    return Implementation(serving, request.node.get_closest_marker("law").kwargs["whatever"])


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    if "ml" not in pyfuncitem.funcargs:
        return (yield)
    with pyfuncitem.funcargs["ml"].skipping_if_all_is_declined():
        return (yield)


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.chapter(item.path.stem.removeprefix("test_")))
