"""One battle of any game, step by step."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Self, Unpack

from sandtable_sim import _native
from sandtable_sim._drawing import Image, draw
from sandtable_sim._keywords import Keywords, as_source
from sandtable_sim._options import SimulationOptions, Source


def load_rules(source: Source | None, options: Mapping[str, object], *, starter: bool) -> _native.Rules:
    return _native.Rules(as_source(source), Keywords("Simulation", SimulationOptions, options), starter)


class Simulation:
    """A battle from a file, a dict, or a game's name for its starter. It takes `run`'s `set`, `seed` and `battle`."""

    def __init__(self, file: Source | None = None, **options: Unpack[SimulationOptions]) -> None:
        self._battle = load_rules(file, options, starter=True).start()
        self._out_of_orders = False

    @property
    def frame(self) -> int:
        return self._battle.frame()

    @property
    def is_over(self) -> bool:
        """The battle has ended, or `step` found that the scenario's script has run out."""
        return self._out_of_orders or self._battle.is_over()

    @property
    def actors(self) -> list[int]:
        """Who may give orders now."""
        return self._battle.actors()

    @property
    def state(self) -> Any:
        """A line of `run --format jsonl`."""
        return json.loads(self._battle.state())

    @property
    def outcome(self) -> Any:
        """A line of `batch`."""
        return json.loads(self._battle.outcome())

    def legal_orders(self, actor: int) -> list[str]:
        """All of them where they can be counted, else a fair spread."""
        return self._battle.legal_orders(actor)

    def view(self, actor: int) -> Any:
        """The part of the state that this actor may know."""
        return json.loads(self._battle.view(actor))

    def bot_orders(self) -> list[tuple[int, str]]:
        """What the scenario's bots do next, to change and pass to `step`. Each call moves their scripts on."""
        orders = self._battle.bot_orders()
        self._out_of_orders = orders is None
        return orders or []

    def step(self, orders: Mapping[int, str] | Iterable[tuple[int, str]] | None = None) -> list[dict[str, Any]]:
        """Plays one step with these orders, or with `None` the bots' own, and returns its events."""
        if orders is None:
            orders = self.bot_orders()
            if self._out_of_orders:
                return []
        self._out_of_orders = False
        events: list[dict[str, Any]] = json.loads(
            self._battle.step(list(orders.items() if isinstance(orders, Mapping) else orders))
        )
        return events

    def image(self) -> Image:
        """The board as rows of RGB pixels."""
        return draw(json.loads(self._battle.picture()))

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._battle, twin._out_of_orders = self._battle.copy(), self._out_of_orders
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        return self._battle.text()
