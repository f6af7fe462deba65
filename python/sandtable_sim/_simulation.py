"""One battle of any game, step by step."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Self, TypeAlias, Unpack

from sandtable_sim import _native
from sandtable_sim._drawing import Image, draw
from sandtable_sim._keywords import Keywords
from sandtable_sim._options import SimulationOptions, Source
from sandtable_sim._sources import as_source

Orders = list[tuple[int, str]]
#: What has changed a battle, as a linked list that copies can share: the earlier calls, and the latest. That is a step
#: with its orders, or `None` for a call of `bot_orders`.
Calls: TypeAlias = "tuple[Calls, Orders | None] | None"


def load_rules(source: Source | None, options: Mapping[str, object], *, starter: bool) -> _native.Rules:
    return _native.Rules(as_source(source), Keywords("Simulation", SimulationOptions, options), starter)


class Simulation:
    """A battle from a file, a dict, or a game's name for its starter. It takes `run`'s `set`, `seed` and `battle`."""

    def __init__(self, file: Source | None = None, **options: Unpack[SimulationOptions]) -> None:
        self._start(load_rules(file, options, starter=True))

    def _start(self, rules: _native.Rules) -> None:
        self._rules, self._battle = rules, rules.start()
        self._calls: Calls = None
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
        self._calls = (self._calls, None)
        self._out_of_orders = orders is None
        return orders or []

    def step(self, orders: Mapping[int, str] | Iterable[tuple[int, str]] | None = None) -> list[dict[str, Any]]:
        """Plays one step with these orders, or with `None` the bots' own, and returns its events."""
        if orders is None:
            orders = self.bot_orders()
            if self._out_of_orders:
                return []
        self._out_of_orders = False
        given = list(orders.items() if isinstance(orders, Mapping) else orders)
        events: list[dict[str, Any]] = json.loads(self._battle.step(given))
        self._calls = (self._calls, given)
        return events

    def image(self) -> Image:
        """The board as rows of RGB pixels."""
        return draw(json.loads(self._battle.picture()))

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _battle=self._battle.copy())
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[str, list[Orders | None]]:
        """A battle is its rules and its orders, so it is unpickled by playing it again."""
        latest_first, calls = [], self._calls
        while calls is not None:
            calls, latest = calls
            latest_first.append(latest)
        return self._rules.save(), latest_first[::-1]

    def __setstate__(self, state: tuple[str, list[Orders | None]]) -> None:
        rules, calls = state
        self._start(_native.Rules.restore(rules))
        for orders in calls:
            if orders is None:
                self.bot_orders()
            else:
                self.step(orders)

    def __repr__(self) -> str:
        return self._battle.text()
