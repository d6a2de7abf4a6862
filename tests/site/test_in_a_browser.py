"""Opens the built site in Chromium, from files and with no network. Run docs/build.sh first."""

import re
from pathlib import Path
from pprint import pformat
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from browsing import PAGES, ROOT, SITE

LEFTOVER = re.compile(
    r"\$| := |\{\{ |```|\\[a-zA-Z(\[]|\{ [#.]|^\s*(?:!!!|\?\?\?|#+) |\|\s*---|\]\(|\*\*\w", re.M
)
LEAST_LETTER_PIXELS = 9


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
        "small labels": [label for label, pixels in visit.seen["labels"] if pixels < LEAST_LETTER_PIXELS],
        "clipped labels": visit.seen["clipped"],
        "repeated anchors": visit.seen["repeated"],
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
        f'<a href="{(SITE / "index.html").as_uri()}#nowhere">a</a><p style="width: 400px">wide</p>'
        '<h2 id="a">a</h2><h2 id="a">a</h2>'
        '<div class="figure"><svg viewBox="0 0 999 99"><text x="-99">a</text></svg></div>'
    )
    assert len(faults(tab.survey(page), visits)) == 10


def test_each_slider_shows_one_frame_at_a_time_and_changes_it(visits):
    sliders = [slider for visit in visits.values() for slider in visit.seen["sliders"]]
    assert len(sliders) >= 5
    for steps in sliders:
        assert {step["frames"] for step in steps} == {1}
        assert len({step["label"] for step in steps}) == len(steps)
        assert all(step["spoken"] == step["label"] for step in steps)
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


def test_a_formula_keeps_its_full_stop_on_its_line(tab):
    sentence = tab.open(SITE / "spec/learning.html").locator("p", has_text="Real rows have many features")
    last = sentence.locator(".arithmatex").last
    assert last.locator(".katex-html").text_content() == "j."
    assert not last.evaluate("formula => formula.nextSibling?.data")
