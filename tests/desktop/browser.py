import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium")
needs_browser = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="chromium is not on PATH")


@contextmanager
def served(library):
    """Yields the address that `airgist browse` prints."""
    command = [sys.executable, "-m", "airgist_host", "browse", "--no-open", "--model", "tiny.en", "--library", library]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


@contextmanager
def browsing(library, **context):
    with served(library) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page, errors = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **context).new_page(), []
        page.on("pageerror", errors.append)
        page.set_default_timeout(20_000)
        page.goto(address)
        page.wait_for_selector("h1")
        yield page
        assert errors == []
