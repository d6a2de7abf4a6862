"""Adds a test item for each requirement to the user's own pytest run. It does nothing unless asked."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("mlconform")
    group.addoption("--mlconform", metavar="TARGET", help="Check this target, as mlconform check does.")
    group.addoption(
        "--mlconform-command", metavar="COMMAND", help="Check a program that speaks the protocol."
    )
    group.addoption(
        "--mlconform-config", metavar="FILE", help="Take the target and any options from this file."
    )
    group.addoption("--mlconform-as", metavar="OPERATION", help="The operation of one function or class.")
    group.addoption(
        "--mlconform-only", metavar="PATTERN", action="append", help="Select requirement ids by glob."
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(
    session: pytest.Session, config: pytest.Config, items: list[pytest.Item]
) -> None:
    if any(config.getoption(name) for name in ("mlconform", "mlconform_command", "mlconform_config")):
        from mlconform.pytest_items import Targets

        items.extend(session.genitems(Targets.from_parent(session, name="mlconform", nodeid="mlconform")))
