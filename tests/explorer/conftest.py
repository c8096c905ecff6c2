"""A running explorer, and pages of it in Chromium that fail their test on any error in the console."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from urllib.parse import urlencode

import pytest
from playwright.sync_api import sync_playwright


@contextmanager
def serving(sapwood, *args):
    command = [sapwood.path, "explore", "--no-open", "--port", "0", *map(str, args)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


@pytest.fixture(scope="package")
def address(sapwood):
    with serving(sapwood) as address:
        yield address


@pytest.fixture
def serve(sapwood):
    """Starts another explorer with the given arguments, and gives its address."""
    with ExitStack() as stack:
        yield lambda *args: stack.enter_context(serving(sapwood, *args))


@pytest.fixture(scope="package")
def browser():
    program = shutil.which(os.environ.get("SAPWOOD_CHROMIUM", "chromium"))
    assert program, "install Chromium, or name it in SAPWOOD_CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}, color_scheme="light") as context:
        page, problems = context.new_page(), []
        page.set_default_timeout(20_000)
        page.on("console", lambda message: message.type in ("error", "warning") and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("request", lambda request: is_local(request.url) or problems.append(f"loads {request.url}"))
        yield page
        assert problems == []


@pytest.fixture
def visit(page, address):
    """Opens the explorer with the given settings in its address."""

    def visit(at=address, **settings):
        page.goto(at + (f"#{urlencode(settings)}" if settings else ""))
        page.wait_for_selector("body[aria-busy=false]")
        return page

    return visit


def is_local(url):
    return url.startswith(("http://127.0.0.1:", "file:", "blob:"))
