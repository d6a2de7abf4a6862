"""Browsers, for the tests of the built site. Run docs/build.sh first."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from browsing import PAGES, PATIENCE_MS, Tab


def _on_the_path(name):
    found = shutil.which(name)
    assert found, f"{name} is not on the PATH"
    return found


@pytest.fixture(scope="session")
def playwright():
    assert PAGES, "build the site first, with docs/build.sh"
    expect.set_options(timeout=PATIENCE_MS / 4)
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def chromium(playwright):
    return playwright.chromium.launch(executable_path=_on_the_path("chromium"), args=["--disable-gpu"])


@pytest.fixture(scope="session")
def firefox(playwright):
    """This channel drives an ordinary Firefox, and not Playwright's own build."""
    return playwright.firefox.launch(executable_path=_on_the_path("firefox-esr"), channel="moz-firefox")


@pytest.fixture(scope="session")
def tab(chromium):
    """It opens files, and refuses the network."""
    return Tab(chromium.new_page())
