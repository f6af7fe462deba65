"""Makes pages with the real command and opens them in headless Chromium.

SANDTABLE names the command (default: target/debug/sandtable), and CHROMIUM the browser (default: the one on PATH).
"""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
COMMAND = Path(os.environ.get("SANDTABLE", ROOT / "target/debug/sandtable")).resolve()


@pytest.fixture(scope="session")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("pages")


@pytest.fixture(scope="session")
def sandtable(folder: Path) -> Callable[..., str]:
    """Runs the command in `folder`, and returns what it prints."""

    def run(*arguments: str) -> str:
        done = subprocess.run(
            [COMMAND, *arguments], cwd=folder, capture_output=True, text=True, timeout=300, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def report(sandtable: Callable[..., str], folder: Path) -> Path:
    """The arena's report of its built-in kinds."""
    sandtable("matchups", "--battles", "2000", "--html", "report.html")
    return folder / "report.html"


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not path and "CI" not in os.environ:
        pytest.skip("install Chromium, or name it in CHROMIUM")
    assert path, "install Chromium, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser: Browser) -> Iterator[Callable[[Path], Page]]:
    """Opens a page. The test fails if the page logs or throws anything, opens an alert or asks for any other file."""
    context = browser.new_context(viewport={"width": 1280, "height": 900}, offline=True)
    complaints: list[str] = []

    def open_page(file: Path) -> Page:
        assert file.stat().st_size < 2_000_000
        page = context.new_page()
        page.on("console", lambda message: complaints.append(f"console: {message.text}"))
        page.on("pageerror", lambda error: complaints.append(f"error: {error}"))
        page.on("dialog", lambda dialog: complaints.append(f"alert: {dialog.message}"))
        page.on("request", lambda request: complaints.extend({request.url} - {file.as_uri()}))
        page.goto(file.as_uri())
        return page

    yield open_page
    context.close()
    assert complaints == []
