"""Browsers, for the tests of the built site. Run docs/build.sh first."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


def _on_the_path(name):
    found = shutil.which(name)
    assert found, f"{name} is not on the PATH"
    return found


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def chromium(playwright):
    return playwright.chromium.launch(executable_path=_on_the_path("chromium"), args=["--disable-gpu"])


@pytest.fixture(scope="session")
def firefox(playwright):
    """This channel drives an ordinary Firefox, and not Playwright's own build."""
    return playwright.firefox.launch(executable_path=_on_the_path("firefox-esr"), channel="moz-firefox")
