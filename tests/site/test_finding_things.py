"""Search, links, copying and scrolling, as a reader uses them."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from browsing import DESKTOP, PATIENCE_MS, SITE
from mlconform.document.spec import spec
from mlconform.site.entries import entries


@pytest.fixture(scope="module")
def first_result(tab):
    page = tab.open(SITE / "playground.html", DESKTOP)
    page.locator(".md-search__input").click()
    page.wait_for_function("window.ENTRIES")

    def search(words):
        page.locator(".md-search__input").fill(words)
        return page.locator(".md-search-result a").first.get_attribute("href").removeprefix(SITE.as_uri())

    return search


@pytest.mark.parametrize(
    ("words", "place"),
    [
        ("roc_auc_score", "/spec/metrics.html#roc_auc"),
        ("roc_auc.ties", "/spec/metrics.html#roc_auc.ties"),
        ("--baseline", "/reference/commands.html#check-baseline"),
        ("regularization", "/reference/glossary.html#term-regularisation"),
        ("과적합", "/reference/glossary.html#term-overfitting"),
    ],
)
def test_a_name_finds_its_entry_first(first_result, words, place):
    assert first_result(words) == place


def test_every_operation_is_found_first(first_result):
    for name, signature in spec().signatures.items():
        assert first_result(name) == f"/spec/{signature.chapter}.html#{name}"


def test_every_entry_leads_somewhere():
    pages = {}
    for entry in entries():
        page, _, anchor = entry.place.partition("#")
        text = pages.get(page) or pages.setdefault(page, (SITE / page).read_text("utf-8"))
        assert not anchor or f'id="{anchor}"' in text, entry


def test_other_words_are_searched_for_in_the_text_without_latex(tab):
    page = tab.open(SITE / "playground.html", DESKTOP, searching=True)
    page.locator(".md-search__input").press_sequentially("surprise")
    expect(page.locator('.md-search-result a[href*="spec/entropy.html"]').first).to_be_visible(
        timeout=PATIENCE_MS
    )
    assert "\\" not in page.locator(".md-search-result").text_content()
    assert (tab.visit.outside, tab.visit.errors) == ([], [])


@pytest.mark.parametrize(
    ("page", "anchor", "content"),
    [
        ("spec/entropy.html", "pitfall-entropy-zero_times_log_zero", "np.log2(p)"),
        ("spec/entropy.html", "gini-concave", "Pool two samples"),
    ],
)
def test_a_box_has_a_link_that_opens_it_clear_of_the_header(tab, page, anchor, content):
    opened = tab.open(SITE / page, anchor=f"#{anchor}")
    link = opened.locator(f'a[id="{anchor}"][href="#{anchor}"]')
    expect(link).to_be_in_viewport()
    expect(link.locator("xpath=../..")).to_contain_text(content, use_inner_text=True)
    assert link.locator("..").bounding_box()["y"] >= opened.locator(".md-header").bounding_box()["height"]


def test_on_a_phone_enter_goes_to_an_entry_of_the_same_page(tab):
    page = tab.open(SITE / "reference/glossary.html")
    page.locator(".md-header label[for=__search]").first.click()
    page.locator(".md-search__input").fill("과적합")
    page.locator(".entries a").wait_for()
    page.keyboard.press("Enter")
    expect(page.locator("body[data-md-scrolllock]")).to_have_count(0)
    expect(page.locator("#term-overfitting")).to_be_in_viewport()


def test_on_a_phone_the_home_page_opens_with_its_picture_and_a_way_to_start(tab):
    page = tab.open(SITE / "index.html")
    expect(page.locator(".figure")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("link", name="Start reading")).to_be_in_viewport(ratio=1)


def test_the_copy_button_takes_only_the_commands(tab):
    page = tab.open(SITE / "guide/tutorial.html")
    page.evaluate("addEventListener('copy', () => (window.copied = document.activeElement.value), true)")
    page.locator(".highlight", has_text="mlconform scan project").get_by_title("Copy to clipboard").click()
    assert page.evaluate("copied") == "mlconform scan project"


def test_the_headers_of_the_matrix_stay_in_view(tab):
    page = tab.open(SITE / "libraries/index.html")
    page.locator(".matrix td").last.evaluate("cell => cell.scrollIntoView({ block: 'end', inline: 'end' })")
    expect(page.locator(".matrix th").last).to_be_in_viewport(ratio=0.9)
    expect(page.locator(".matrix tr").last.locator("td").first).to_be_in_viewport(ratio=0.9)


def test_what_is_too_wide_says_that_it_scrolls(tab):
    page = tab.open(SITE / "spec/networks.html")
    wide = page.locator("#lesson [data-more]").first
    expect(wide.locator("xpath=following-sibling::*[1]")).to_have_text("scroll →")


def test_the_answer_to_a_misconception_is_hidden_until_asked_for(tab):
    box = tab.open(SITE / "misconceptions.html").locator(".misconception").first
    expect(box.get_by_text("In fact.")).to_be_hidden()
    box.locator("summary").click()
    expect(box.get_by_text("In fact.")).to_be_visible()


def test_a_report_on_a_phone_starts_with_its_failures(tab, tmp_path):
    (tmp_path / "my_ml.py").write_text(
        "def gini(counts): return 0.0\ndef logistic_gradient(margins): return margins"
    )
    command = [sys.executable, "-m", "mlconform", "check", "my_ml.py", "--html", "report.html"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 1
    page = tab.open(tmp_path / "report.html")
    expect(page.locator("section").first).to_be_in_viewport()
    assert page.locator(".scroll").evaluate_all(
        "all => all.every((box) => box.scrollWidth <= box.clientWidth)"
    )
    row = page.locator("tr", has_text="gini.bounds")
    row.scroll_into_view_if_needed()
    expect(row.locator(".fail")).to_be_in_viewport(ratio=1)
    row.get_by_role("link").click()
    expect(page.locator("section:target")).to_contain_text("gini.bounds")
