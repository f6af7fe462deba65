#!/usr/bin/env python3
"""Makes the README's picture of the terminal player from a real tmux capture.

Usage: scripts/player_picture.py [SANDTABLE [OUT]]
"""

import os
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COLUMNS, ROWS = 128, 25
COMMAND = ["replay", "--battle", "3", "--units", "12"]
# Keys to type, each with what the screen shows once they have taken effect.
SCRIPT = [([], "frame"), (["End"], "over"), ([":", "4", "Enter"], "frame 4 "), (["]", "]"], "›")]

WIDTH, HEIGHT, MARGIN = 9, 18, 12
PAGE, INK = "#121212", "#d0d0d0"
# Left, top, right and bottom, in parts of a cell. Fonts leave gaps between these, so they are drawn as shapes.
BLOCKS: dict[str, tuple[float, float, float, float]] = {
    **{chr(0x2580 + eighths): (0, 1 - eighths / 8, 1, 1) for eighths in range(1, 9)},
    "▀": (0, 0, 1, 0.5),
    "▔": (0, 0, 1, 0.125),
    "─": (0, 0.47, 1, 0.53),
    "━": (0, 0.41, 1, 0.59),
    "╸": (0, 0.41, 0.5, 0.59),
}
# The column and row of each bit of a Braille character.
DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


@dataclass(frozen=True)
class Style:
    ink: str = INK
    ground: str = PAGE
    bold: bool = False


def colour(index: int) -> str:
    """An entry of the 256-colour palette, from 16 up."""
    if index >= 232:
        levels = [8 + 10 * (index - 232)] * 3
    else:
        levels = [[0, 95, 135, 175, 215, 255][(index - 16) // unit % 6] for unit in (36, 6, 1)]
    return "#" + bytes(levels).hex()


def restyled(style: Style, codes: Iterator[int]) -> Style:
    for code in codes:
        if code in (38, 48):
            _, index = next(codes), next(codes)
            style = replace(style, ink=colour(index)) if code == 38 else replace(style, ground=colour(index))
        else:
            changed = {0: Style(), 1: replace(style, bold=True), 22: replace(style, bold=False)}
            changed |= {39: replace(style, ink=INK), 49: replace(style, ground=PAGE)}
            style = changed.get(code, style)
    return style


def runs(capture: str) -> Iterator[tuple[int, int, str, Style]]:
    """Each stretch of text in one style, with its column and row."""
    style = Style()
    for row, line in enumerate(capture.splitlines()):
        column = 0
        for codes, text in re.findall(r"\x1b\[([\d;]*)m|([^\x1b]+)", line):
            if text:
                yield column, row, text, style
                column += width(text)
            else:
                style = restyled(style, (int(code or 0) for code in codes.split(";")))


def width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def rect(left: float, top: float, right: float, bottom: float, fill: str) -> str:
    size = f'width="{(right - left) * WIDTH:g}" height="{(bottom - top) * HEIGHT:g}"'
    return f'<rect x="{left * WIDTH:g}" y="{top * HEIGHT:g}" {size} fill="{fill}"/>'


def shapes(column: int, row: int, text: str, style: Style) -> Iterator[str]:
    if style.ground != PAGE:
        yield rect(column, row, column + width(text), row + 1, style.ground)
    letters: list[tuple[int, str]] = []
    for letter, repeats in groupby(text):
        count = len(list(repeats))
        places = range(column, column + count * width(letter), width(letter))
        if letter in BLOCKS:
            left, top, right, bottom = BLOCKS[letter]
            yield rect(column + left, row + top, column + count - 1 + right, row + bottom, style.ink)
        elif "\u2800" <= letter <= "\u28ff":
            dots = [dot for bit, dot in enumerate(DOTS) if ord(letter) >> bit & 1]
            for x, y in ((left + across / 2 + 0.1, row + down / 4 + 0.05) for left in places for across, down in dots):
                yield rect(x, y, x + 0.3, y + 0.15, style.ink)
        elif letter != " ":
            letters += [(place, letter) for place in places]
        column = places.stop
    if letters:
        xs = " ".join(str(place * WIDTH) for place, _ in letters)
        weight = ' font-weight="bold"' if style.bold else ""
        words = escape("".join(letter for _, letter in letters))
        yield f'<text x="{xs}" y="{row * HEIGHT + 14}" fill="{style.ink}"{weight}>{words}</text>'


def svg(capture: str, columns: int, rows: int) -> str:
    across, down = columns * WIDTH + 2 * MARGIN, rows * HEIGHT + 2 * MARGIN
    font = 'font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="15"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" viewBox="0 0 {across} {down}">',
        "<title>A battle in the terminal player</title>",
        f'<rect width="{across}" height="{down}" rx="8" fill="{PAGE}"/>',
        f'<g transform="translate({MARGIN} {MARGIN})" {font} shape-rendering="crispEdges">',
        *(shape for run in runs(capture) for shape in shapes(*run)),
        "</g></svg>\n",
    ]
    return "\n".join(lines)


def play(sandtable: Path, socket: Path) -> str:
    """Plays the script in a tmux server of its own, and returns the last screen with its colours."""
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}

    def tmux(*words: str) -> str:
        command = ["tmux", "-u", "-f", os.devnull, "-S", str(socket), *words]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", env=environment).stdout

    tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), str(sandtable), *COMMAND)
    try:
        for keys, expected in SCRIPT:
            tmux("send-keys", *keys)
            deadline = time.monotonic() + 20
            while expected not in tmux("capture-pane", "-p"):
                if time.monotonic() > deadline:
                    sys.exit(f"the player did not show `{expected}`")
                time.sleep(0.05)
        time.sleep(0.5)
        return tmux("capture-pane", "-p", "-e", "-N")
    finally:
        tmux("kill-server")


def main() -> None:
    sandtable = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "target/debug/sandtable"
    out = Path(sys.argv[2]) if len(sys.argv) > 2 else ROOT / "docs/images/player.svg"
    if not sandtable.is_file():
        sys.exit(f"there is no {sandtable}; run `cargo build` first")
    with tempfile.TemporaryDirectory() as folder:
        capture = play(sandtable.resolve(), Path(folder) / "tmux")
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(svg(capture, COLUMNS, ROWS), encoding="utf-8")


if __name__ == "__main__":
    main()
