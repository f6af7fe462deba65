"""A studio with its page open in headless Chromium, for the scripts beside this one."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
#: Twelve kinds.
CASTLES = ROOT / "crates/sandtable/tests/rosters/roster-castles.csv"
PATIENCE_MS = 900_000


@contextmanager
def studio_page(command: Path, sheet: str, height: int = 800) -> Iterator[Page]:
    """Opens `sheet`, which is the text of a CSV file, and waits for its finished result."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        Path(folder, "units.csv").write_text(sheet, encoding="utf-8")
        arguments = [str(command), "studio", "units.csv", "--no-open"]
        with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1280, "height": height})
                page.goto(server.stdout.readline().strip())
                wait_until_finished(page)
                yield page
            finally:
                server.kill()


def wait_until_finished(page: Page) -> None:
    page.wait_for_selector('#balance-panel .result[data-state="finished"]', timeout=PATIENCE_MS)


def cell(page: Page, row: int, heading: str) -> Locator:
    column = page.locator(".units thead th").all_text_contents().index(heading)
    return page.locator(".units tbody tr").nth(row).locator("> *").nth(column)
