"""The built site, and a tab that notes all that goes wrong in it. Run docs/build.sh first."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).parents[1]
SITE = ROOT / "site"
PAGES = sorted(path.relative_to(SITE).as_posix() for path in SITE.rglob("*.html") if path.name != "404.html")
SURVEY = (ROOT / "tests/site/survey.js").read_text("utf-8")
PHONE = {"width": 375, "height": 700}
DESKTOP = {"width": 1280, "height": 800}
PATIENCE_MS = 120_000
# Each page spends seconds on the search index, so only the test of the search is given the real one.
EMPTY_INDEX = json.dumps(
    {"config": {"lang": ["en"], "separator": " ", "pipeline": [], "fields": {}}, "docs": []}
)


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
        self._searching = False
        page.set_default_timeout(PATIENCE_MS)
        page.route(re.compile(r"^(?!file:)"), self._refuse)
        page.route("**/search_index.js", self._search_index)
        page.on("console", lambda message: message.type == "error" and self.visit.errors.append(message.text))
        page.on("pageerror", lambda error: self.visit.errors.append(str(error)))

    def _refuse(self, route):
        self.visit.outside.append(route.request.url)
        route.abort()

    def _search_index(self, route):
        if self._searching:
            route.continue_()
        else:
            route.fulfill(body=f"var __index = {EMPTY_INDEX}", content_type="text/javascript")

    def open(self, path, viewport=PHONE, anchor="", searching=False):
        self.visit, self._searching = Visit(), searching
        self.page.set_viewport_size(viewport)
        self.page.goto("about:blank")
        self.page.goto(path.as_uri() + anchor)
        return self.page

    def survey(self, path):
        seen = self.open(path).evaluate(SURVEY)
        self.visit.seen = seen
        return self.visit
