"""Any game's picture as pixels."""

from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[np.uint8]
Colour: TypeAlias = tuple[int, int, int]

LONGER_SIDE_PX = 512
PAPER = (245, 240, 228)
# Okabe and Ito's palette, which colour-blind readers can tell apart.
SIDES = [(0, 114, 178), (213, 94, 0), (0, 158, 115), (204, 121, 167), (230, 159, 0), (86, 180, 233), (70, 70, 70)]
INKS = {
    "wall": (72, 68, 62),
    "earth": (176, 144, 100),
    "water": (160, 205, 235),
    "goal": (140, 205, 160),
    "prize": (240, 200, 60),
    "fog": (215, 210, 200),
    "attack": (235, 130, 110),
}
NEUTRAL = (140, 140, 140)


def draw(picture: dict[str, Any]) -> Image:
    canvas = _Canvas(picture["width"], picture["height"], tiled=picture["layout"] == "tiles")
    for mark in picture["ground"] + picture["marks"]:
        canvas.mark(mark["figure"], _colour(mark["ink"]))
    for piece in picture["pieces"]:
        canvas.piece(piece)
    return canvas.pixels


def _colour(ink: str | dict[str, int]) -> Colour:
    return INKS.get(ink, NEUTRAL) if isinstance(ink, str) else SIDES[ink["side"] % len(SIDES)]


class _Canvas:
    def __init__(self, width: int, height: int, *, tiled: bool) -> None:
        scale = LONGER_SIDE_PX / max(width, height, 1)
        self.scale = max(1, int(scale)) if tiled else scale
        self.tiled = tiled
        # Points on tiles mean the tile's centre.
        self.centre = 0.5 if tiled else 0.0
        shape = (max(1, round(height * self.scale)), max(1, round(width * self.scale)), 3)
        self.pixels: Image = np.full(shape, PAPER, dtype=np.uint8)

    def fill(self, x: float, y: float, width: float, height: float, colour: Colour) -> None:
        left, top = round(x * self.scale), round(y * self.scale)
        right = max(left + 1, round((x + width) * self.scale))
        bottom = max(top + 1, round((y + height) * self.scale))
        self.pixels[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)] = colour

    def plot(self, xs: NDArray[np.floating], ys: NDArray[np.floating], colour: Colour) -> None:
        columns, rows = (((values + self.centre) * self.scale).astype(int) for values in (xs, ys))
        inside = (columns >= 0) & (columns < self.pixels.shape[1]) & (rows >= 0) & (rows < self.pixels.shape[0])
        self.pixels[rows[inside], columns[inside]] = colour

    def mark(self, figure: dict[str, Any], colour: Colour) -> None:
        match figure:
            case {"rect": {"at": [x, y], "size": [width, height]}}:
                self.fill(x, y, width, height, colour)
            case {"line": points}:
                for (x0, y0), (x1, y1) in pairwise(points):
                    count = min(4 * LONGER_SIDE_PX, 2 + int(max(abs(x1 - x0), abs(y1 - y0)) * self.scale))
                    self.plot(np.linspace(x0, x1, count), np.linspace(y0, y1, count), colour)
            case {"circle": {"at": [x, y], "radius": radius}}:
                angles = np.linspace(0, 2 * np.pi, 2 * LONGER_SIDE_PX)
                self.plot(x + radius * np.cos(angles), y + radius * np.sin(angles), colour)
            case {"skyline": [*tops]} if tops:
                rows, columns = self.pixels.shape[:2]
                skyline = np.array(tops)[np.arange(columns) * len(tops) // columns] * self.scale
                self.pixels[np.arange(rows)[:, None] >= skyline] = colour

    def piece(self, piece: dict[str, Any]) -> None:
        width, height = (0.7, 0.7) if self.tiled else piece["size"]
        left, top = piece["at"][0] + self.centre - width / 2, piece["at"][1] + self.centre - height / 2
        colour = _colour(piece["ink"])
        red, green, blue = ((channel + 255) // 2 for channel in colour)
        self.fill(left, top, width, height, (red, green, blue))
        # It drains from the top as it loses HP.
        left_hp, full_hp = piece["hp"] or (1, 1)
        share = min(1, left_hp / full_hp) if full_hp > 0 else 1
        self.fill(left, top + height * (1 - share), width, height * share, colour)
