"""Each kind of exercise, done in real browsers, on the site as a server sends it."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from browsing import EMPTY_INDEX, PATIENCE_MS, PHONE, SITE
from mlconform.document.exercises import exercises_by_chapter
from mlconform.site.exercises.answers import typed_answer
from mlconform.site.exercises.programs import solution

ENTROPY = {exercise.name: exercise for exercise in exercises_by_chapter()["entropy"]}
ENDLESS = "def gini(counts):\n    while True: pass\n"


class Files(SimpleHTTPRequestHandler):
    asked = []  # noqa: RUF012

    def do_GET(self):
        if not self.path.endswith("search_index.json"):
            super().do_GET()
            return
        self.send_response(200)
        self.end_headers()
        self.wfile.write(EMPTY_INDEX.encode())

    def log_request(self, *_):
        self.asked.append(self.path)


@pytest.fixture(scope="module")
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def new_page(browser, address):
    page = browser.new_page(viewport=PHONE)
    page.set_default_timeout(PATIENCE_MS)
    page.goto(address)
    return page


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def lesson(request, address):
    """The tests share a page, since Python takes seconds to start."""
    page = new_page(request.getfixturevalue(request.param), f"{address}spec/entropy.html")
    yield page
    page.close()


@pytest.fixture
def page(chromium, address):
    page = new_page(chromium, f"{address}spec/entropy.html")
    yield page
    page.close()


def exercise(page, name):
    return page.locator(f".exercise:has(#{name})")


def enter(box, text):
    box.get_by_role("textbox").fill(text)


def verdict(box):
    box.locator(".md-button--primary").click()
    return box.locator(".status:is(.right, .wrong, .problem)").inner_text()


def test_write_it(lesson):
    box = exercise(lesson, "write-gini")
    assert verdict(box).startswith("Not yet")
    enter(box, solution(ENTROPY["write-gini"]))
    assert verdict(box).startswith("Solved. It conforms")


def test_mend_it(lesson):
    box = exercise(lesson, "mend-entropy")
    assert verdict(box).startswith("Not yet")
    expect(box.locator(".results")).to_contain_text("entropy(counts=[0, 1])")
    expect(box.locator(".cause")).to_contain_text("0 times the logarithm of 0")
    places = box.locator(".links a").evaluate_all("links => links.map((link) => link.hash)")
    assert len(places) == 3
    assert all(lesson.locator(f'[id="{place[1:]}"]').count() for place in places)
    enter(box, solution(ENTROPY["mend-entropy"]))
    assert verdict(box).startswith("Solved")


@pytest.mark.parametrize(
    ("name", "typed", "words"),
    [
        ("a-half-and-two-quarters", "3/2", "Solved"),
        ("a-half-and-two-quarters", "-0.5 ln(0.5) / ln(2) + 1", "Solved"),
        ("a-half-and-two-quarters", "1.54", "Close"),
        ("a-half-and-two-quarters", "1.04", "Not yet"),
        ("a-half-and-two-quarters", "", "Type an answer"),
        ("impurity-of-two-classes", "2p(1 - p)", "Solved"),
        ("impurity-of-two-classes", "1 - p**2 - (1 - p)^2", "Solved"),
        ("impurity-of-two-classes", "p(1 - p)", "Not yet. At p ="),
        ("impurity-of-two-classes", "2 * q", "That could not be read"),
    ],
)
def test_work_it_out(lesson, name, typed, words):
    enter(exercise(lesson, name), typed)
    assert verdict(exercise(lesson, name)).startswith(words)


def test_output_stays_text(lesson):
    box = exercise(lesson, "write-gini")
    enter(box, "def gini(counts):\n    print('<img src=a>')\n    raise ValueError('<img src=b>')\n")
    verdict(box)
    expect(box.locator(".printed")).to_contain_text("<img src=a>")
    expect(box.locator(".finding").first).to_contain_text("<img src=b>")
    assert box.locator(".results img").count() == 0


def test_a_package_that_the_page_lacks_is_named(lesson):
    box = exercise(lesson, "write-gini")
    enter(box, "import sklearn\ndef gini(counts): pass\n")
    assert verdict(box) == "The code could not be run."
    expect(box.locator(".results")).to_contain_text("and no sklearn")


def test_the_playground_scans(lesson, address):
    page = new_page(lesson.context.browser, f"{address}playground.html")
    assert verdict(page.locator(".workspace")).startswith("3 implementations")
    assert page.locator(".verdict").all_inner_texts() == ["fails", "fragile", "conforms"]
    expect(page.locator(".cause").first).to_contain_text("the distance is not squared")
    page.close()


def test_every_question_takes_its_answer_even_from_a_file(tab):
    for chapter, exercises in exercises_by_chapter().items():
        questions = [one for one in exercises if one.answer]
        page = questions and tab.open(SITE / f"spec/{chapter}.html")
        for one in questions:
            field, status = (exercise(page, one.name).locator(part) for part in ("input", ".status"))
            for typed, words in (
                (f"1 + 2 * abs({typed_answer(one)})", "Not yet"),
                (typed_answer(one), "Solved"),
            ):
                field.fill(typed)
                field.press("Enter")
                assert status.text_content().startswith(words), one.name


def test_from_a_file_the_code_says_how_to_serve_the_site(tab):
    assert "python -m http.server" in verdict(tab.open(SITE / "index.html").locator(".workspace"))


def test_python_loads_when_needed_and_an_endless_loop_is_stopped(page, address):
    Files.asked.clear()
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    page.clock.install()
    page.reload()
    box = exercise(page, "write-gini")
    enter(box, ENDLESS)
    assert not any("/python/" in path for path in Files.asked)
    box.get_by_role("textbox").press("Control+Enter")
    expect(box.get_by_role("status")).to_have_text("Checking…", timeout=PATIENCE_MS)
    page.clock.fast_forward(31_000)
    expect(box.get_by_role("status")).to_contain_text("Does a loop never end?")
    enter(box, solution(ENTROPY["write-gini"]))
    assert verdict(box).startswith("Solved")
    assert any("/python/" in path for path in Files.asked)
    assert all(url.startswith((address, "data:", "blob:")) for url in requests)


def test_the_editor_lets_the_keyboard_out(page):
    box = exercise(page, "write-gini")
    box.get_by_role("textbox").press_sequentially("# snp/")
    expect(box.get_by_role("textbox")).to_contain_text("# snp/")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(box.get_by_role("button", name="Check")).to_be_focused()


def test_work_survives_a_reload_and_can_be_downloaded_and_reset(page, address):
    code, question = exercise(page, "write-gini"), exercise(page, "a-half-and-two-quarters")
    enter(code, ENDLESS)
    question.get_by_role("textbox").press_sequentially("1.5")
    verdict(question)
    page.evaluate("localStorage.setItem('mlconform.work.v1.mend-entropy', '{broken')")
    page.reload()
    expect(question).to_have_class("exercise solved")
    expect(exercise(page, "mend-entropy").get_by_role("textbox")).to_contain_text("def entropy")
    with page.expect_download() as download:
        code.get_by_role("button", name="Download").click()
    assert download.value.path().read_text() == ENDLESS
    code.get_by_role("button", name="Reset").click()
    expect(code.get_by_role("textbox")).to_contain_text("return ...")

    page.goto(f"{address}exercises.html")
    expect(page.get_by_role("status")).to_contain_text("solved 1 of")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my work").click()
    assert json.loads(download.value.path().read_text()) == {
        "a-half-and-two-quarters": {"text": "1.5", "solved": True}
    }
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Reset all").click()
    expect(page.get_by_role("status")).to_contain_text("solved 0 of")
