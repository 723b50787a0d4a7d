"""These tests read `_build/html`, so run them with `make browser`."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from built import SITE, unavailable
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if not (path := next(found, None)):
        unavailable("there is no Chromium on PATH, so the site was NOT tested in a browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def site():
    """The site's address, under a sub-path as on a shared host."""
    handler = partial(QuietHandler, directory=os.fspath(SITE.parent))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SITE.name}/"
        server.shutdown()


@pytest.fixture
def visit(browser, site):
    """Open a page. A script error, a missing file or a request to another host fails the test."""
    faults, contexts = [], []

    def open_page(name, width=1440, scheme="light", base=site):
        size = {"width": width, "height": 900}
        contexts.append(browser.new_context(viewport=size, color_scheme=scheme, has_touch=True))
        page = contexts[-1].new_page()

        def refuse(route):
            faults.append(f"outside request: {route.request.url}")
            route.abort()

        page.route(lambda url: not url.startswith(base), refuse)
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on(
            "console",
            lambda note: note.type == "error" and faults.append(note.text + note.location["url"]),
        )
        page.goto(base + name)
        page.evaluate("window.MathJax?.startup?.promise")
        page.evaluate("document.fonts.ready")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
