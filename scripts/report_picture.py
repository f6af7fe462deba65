"""Makes docs/images/report.png: the arena's report beside one of its battles.

Needs Chromium on PATH and `pip install playwright pillow`. SANDTABLE names the command (default: the debug build).
"""

import io
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
COMMAND = Path(os.environ.get("SANDTABLE", ROOT / "target/debug/sandtable")).resolve()
PICTURE = ROOT / "docs/images/report.png"
HEIGHT = 1010


def screenshot(page: Page) -> Image.Image:
    return Image.open(io.BytesIO(page.screenshot()))


def screenshots(report: Path) -> list[Image.Image]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 960, "height": HEIGHT})
        page.goto(report.as_uri())
        overview = screenshot(page)

        page.set_viewport_size({"width": 430, "height": HEIGHT})
        page.emulate_media(color_scheme="dark")
        page.locator("table.heat tbody tr").first.locator("td").nth(1).click()
        expect(page.locator("#clock")).to_contain_text("Frame")
        page.keyboard.press("End")
        page.keyboard.press("ArrowLeft")
        page.locator("#units button").last.click()
        return [overview, screenshot(page)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [COMMAND, "matchups", "--html", "report.html"], cwd=folder, check=True, stdout=subprocess.DEVNULL
        )
        left, right = screenshots(Path(folder, "report.html"))
    picture = Image.new("RGB", (left.width + right.width, HEIGHT))
    picture.paste(left)
    picture.paste(right, (left.width, 0))
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
