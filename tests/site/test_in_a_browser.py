"""Opens the built site in Chromium, from files and with no network. Run docs/build.sh first."""

import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from pprint import pformat
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
SITE = ROOT / "site"
PAGES = sorted(path.relative_to(SITE).as_posix() for path in SITE.rglob("*.html") if path.name != "404.html")
SURVEY = (Path(__file__).parent / "survey.js").read_text("utf-8")
PHONE = {"width": 375, "height": 700}
LEFTOVER = re.compile(
    r"\$| := |\{\{ |```|\\[a-zA-Z(\[]|\{ [#.]|^\s*(?:!!!|\?\?\?|#+) |\|\s*---|\]\(|\*\*\w", re.M
)
PATIENCE_MS = 120_000


@dataclass
class Visit:
    outside: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    seen: dict = field(default_factory=dict)


class Tab:
    """One tab serves every page, since a new one costs more than a page does."""

    def __init__(self, page):
        self.page = page
        self.visit = Visit()
        page.set_default_timeout(PATIENCE_MS)
        page.route(re.compile(r"^(?!file:)"), self._refuse)
        page.on("console", lambda message: message.type == "error" and self.visit.errors.append(message.text))
        page.on("pageerror", lambda error: self.visit.errors.append(str(error)))

    def _refuse(self, route):
        self.visit.outside.append(route.request.url)
        route.abort()

    def open(self, path, viewport=PHONE):
        self.visit = Visit()
        self.page.set_viewport_size(viewport)
        self.page.goto(path.as_uri())
        return self.page

    def survey(self, path):
        seen = self.open(path).evaluate(SURVEY)
        self.visit.seen = seen
        return self.visit


@pytest.fixture(scope="module")
def tab():
    assert PAGES, "build the site first, with docs/build.sh"
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on the PATH"
    with sync_playwright() as playwright:
        yield Tab(playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"]).new_page())


@pytest.fixture(scope="module")
def visits(tab):
    return {name: tab.survey(SITE / name) for name in PAGES}


def broken_links(visit, visits):
    def works(link):
        parts = urlsplit(link)
        path = Path(unquote(parts.path))
        if not (path.is_relative_to(SITE) and path.is_file()):
            return False
        return (
            not parts.fragment
            or unquote(parts.fragment) in visits[path.relative_to(SITE).as_posix()].seen["ids"]
        )

    return [link for link in visit.seen["links"] if link.startswith("file:") and not works(link)]


def faults(visit, visits):
    found = {
        "outside requests": visit.outside,
        "console errors": visit.errors,
        "unrendered formulas": visit.seen["unrendered"],
        "leftover markup": [line for line in visit.seen["prose"].splitlines() if LEFTOVER.search(line)],
        "unrendered blocks": visit.seen["blocks"],
        "broken links": broken_links(visit, visits),
        "overflow": visit.seen["overflow"],
    }
    return {kind: items for kind, items in found.items() if items}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_has_no_fault(visits, name):
    found = faults(visits[name], visits)
    assert not found, pformat(found, width=200)


def test_every_source_page_is_built():
    sources = [*(ROOT / "docs").glob("*.md"), *(ROOT / "docs").glob("*/*.md")]
    assert {path.relative_to(ROOT / "docs").with_suffix(".html").as_posix() for path in sources} <= set(PAGES)


def test_each_kind_of_fault_is_noticed(tab, visits, tmp_path):
    page = tmp_path / "faulty.html"
    page.write_text(
        '<article><img src="https://example.invalid/a.png"><script>missing()</script>'
        '<p class="arithmatex">x</p><p>$x$</p><pre><code>id = "a.b"\nlevel = "core"</code></pre>'
        f'<a href="{(SITE / "index.html").as_uri()}#nowhere">a</a><p style="width: 400px">wide</p></article>'
    )
    assert len(faults(tab.survey(page), visits)) == 7


def test_each_slider_shows_one_frame_at_a_time_and_changes_it(visits):
    sliders = [slider for visit in visits.values() for slider in visit.seen["sliders"]]
    assert len(sliders) >= 5
    for steps in sliders:
        assert {step["frames"] for step in steps} == {1}
        assert len({step["label"] for step in steps}) == len(steps)
        assert steps[0]["picture"] != steps[-1]["picture"]


def test_a_slider_follows_the_keyboard(tab):
    page = tab.open(SITE / "spec/optimisation.html")
    before = page.locator(".figure output").first.inner_text()
    page.locator(".figure input").first.press("ArrowRight")
    assert page.locator(".figure output").first.inner_text() != before


def test_a_link_opens_the_tab_that_holds_its_target(tab):
    page = tab.open(SITE / "spec/odds.html")
    rule, theorem = page.locator('[id="softmax.overflow"]'), page.locator("#the-tails")
    expect(rule).to_be_hidden()
    page.goto("about:blank")
    page.goto(f"{(SITE / 'spec/odds.html').as_uri()}#softmax.overflow")
    expect(rule).to_be_in_viewport()
    expect(theorem).to_be_hidden()
    page.get_by_role("link", name="Lesson", exact=True).click()
    expect(theorem).to_be_visible()


def test_search_finds_a_requirement_by_its_id(tab):
    page = tab.open(SITE / "index.html", {"width": 1280, "height": 800})
    for rule, chapter in [("roc_auc.ties", "metrics"), ("softmax.overflow", "odds")]:
        page.locator(".md-search__input").fill("")
        page.locator(".md-search__input").press_sequentially(rule)
        result = page.locator(f'.md-search-result a[href*="spec/{chapter}.html"][href$="#{rule}"]')
        expect(result).to_be_visible(timeout=PATIENCE_MS)
    assert (tab.visit.outside, tab.visit.errors) == ([], [])
