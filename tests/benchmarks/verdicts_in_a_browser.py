"""Times the exercises by the wall clock, from the click to the verdict. Run docs/build.sh first.

The browser is Chromium, and the site is served from localhost, so the network costs next to nothing.
"""

import shutil
import statistics
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

from mlconform.document.exercises import exercises_by_chapter
from mlconform.site.exercises.programs import solution, starter

SITE = Path(__file__).parents[2] / "site"
VISITS = 3
# A reader needs at least this long to reach an exercise. The page builds its search index meanwhile.
READING_MS = 8000


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def seconds_to_verdict(page, exercise, code):
    box = page.locator(f".exercise:has(#{exercise.name})")
    box.get_by_role("textbox").fill(code)
    start = time.perf_counter()
    box.get_by_role("textbox").press("Control+Enter")
    box.locator(".status:is(.right, .wrong)").wait_for()
    return time.perf_counter() - start


def visit(page, address):
    """Return the time of the first verdict, and those of the later ones, on wrong and right code."""
    page.goto(f"{address}/spec/odds.html")
    page.wait_for_timeout(READING_MS)
    programs = [one for one in exercises_by_chapter()["odds"] if one.operation]
    first, *later = (
        seconds_to_verdict(page, one, code(one)) for code in (starter, solution) for one in programs
    )
    return first, later


def main():
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page()
        page.set_default_timeout(120_000)
        for count in range(VISITS):
            first, later = visit(page, f"http://127.0.0.1:{server.server_port}")
            cache = "Files cached" if count else "Empty cache"
            rest = f"{statistics.median(later):.2f} s at the median and {max(later):.2f} s at the most"
            print(f"{cache}: the first verdict takes {first:.1f} s, and the next {len(later)} take {rest}")


if __name__ == "__main__":
    main()
