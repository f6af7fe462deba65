"""Makes docs/images/report.png: the report of the README's sheet, beside one of its battles.

Needs Chromium on PATH and `pip install playwright pillow`. SANDTABLE names the command (default: the debug build).
"""

import io
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
COMMAND = Path(os.environ.get("SANDTABLE", ROOT / "target/debug/sandtable")).resolve()
PICTURE = ROOT / "docs/images/report.png"
HEIGHT = 1090
#: By this frame the two armies have met.
FRAME = 24


def readme_sheet() -> str:
    """The example sheet, taken from the README so that the picture always shows the same units."""
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (sheet,) = re.findall(r"```csv file=units\.csv\n(.*?)```", readme, re.DOTALL)
    return str(sheet)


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
        # The first match-up that the first row wins: archers against pikemen.
        page.locator("td.gain button[data-study]").first.click()
        expect(page.locator("#clock")).to_contain_text("Frame")
        page.keyboard.press("End")  # This stops the playback.
        page.keyboard.press("Home")
        for _ in range(FRAME):
            page.keyboard.press("ArrowRight")
        return [overview, screenshot(page)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "units.csv").write_text(readme_sheet(), encoding="utf-8")
        arguments = ["matchups", "units.csv", "--html", "report.html"]
        subprocess.run([COMMAND, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        left, right = screenshots(Path(folder, "report.html"))
    picture = Image.new("RGB", (left.width + right.width, HEIGHT))
    picture.paste(left)
    picture.paste(right, (left.width, 0))
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
