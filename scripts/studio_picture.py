"""Makes docs/images/studio.png: a sheet of twelve kinds in the studio, after two edits.

Needs Chromium on PATH and `pip install playwright pillow`. SANDTABLE names the command (default: the debug build).
"""

import io
import os
from pathlib import Path

from PIL import Image
from running_studio import CASTLES, ROOT, cell, studio_page, wait_until_finished

COMMAND = Path(os.environ.get("SANDTABLE", ROOT / "target/debug/sandtable")).resolve()
PICTURE = ROOT / "docs/images/studio.png"
#: A row, a column and its new value: the crossbowman's attack, and the knight's hit points.
EDITS = [(6, "Attack", "6"), (9, "HP", "130")]


def main() -> None:
    with studio_page(COMMAND, CASTLES.read_text(encoding="utf-8"), height=860) as page:
        for row, heading, value in EDITS:
            cell(page, row, heading).click()
            page.keyboard.type(value)
            page.keyboard.press("Enter")
        page.keyboard.press("ArrowUp")
        wait_until_finished(page)
        picture = Image.open(io.BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
