"""What every environment shares: the native games, their spaces, their seeds and their pictures."""

import json
import operator
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from sandtable_sim import _native
from sandtable_sim._drawing import Image, draw
from sandtable_sim._options import Source
from sandtable_sim._simulation import load_rules
from sandtable_sim.envs._spaces import Discrete

METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 8}
MAX_STEPS = 1000

Seeds = int | Sequence[int | None] | None


class Games:
    """`count` games side by side. Each array's first two axes are the game and the agent."""

    def __init__(
        self,
        game: str,
        count: int,
        scenario: Source | None,
        changes: Mapping[str, object] | None,
        max_steps: int,
        render_mode: str | None,
        *,
        units: int = 0,
        agents: Sequence[int] | None = None,
    ) -> None:
        if render_mode not in (None, *METADATA["render_modes"]):
            raise _native.InputError(f"unknown render_mode {render_mode!r}; write 'ansi' or 'rgb_array'")
        if count < 1 or max_steps < 1:
            raise _native.InputError("the number of games and of steps must each be 1 or more")
        self._rules = load_rules(scenario, {"game": game, "set": changes}, starter=False)
        self._sizes = (count, max_steps, units, None if agents is None else list(agents))
        self._native = _native.Games(self._rules, *self._sizes)
        self._seeded = [False] * count
        self._started = False
        self._render_mode = render_mode
        self.count = count
        self.agents = self._native.agents
        self.action_names = self._native.action_names
        self.masks: NDArray[np.int8] = np.ones((count, self.agents, len(self.action_names)), np.int8)

    def __getstate__(self) -> dict[str, Any]:
        """Each game is saved as its seed and its actions, and is unpickled by playing its episode again."""
        return vars(self) | {"_rules": self._rules.save(), "_native": self._native.save()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._rules = _native.Rules.restore(state["_rules"])
        self._native = _native.Games(self._rules, *self._sizes)
        self._native.restore(state["_native"])

    @property
    def is_seeded(self) -> bool:
        return any(self._seeded)

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(-1, 1, (self._native.features,), np.float32)

    def action_space(self) -> spaces.Space[Any]:
        if self.action_names:
            return Discrete(len(self.action_names))
        return spaces.Box(-1, 1, (self._native.action_size,), np.float32)

    def reset(self, seed: Seeds, options: Mapping[str, Any] | None = None) -> NDArray[np.float32]:
        """Game `i` gets the seed `seed + i`, as in Gymnasium's own vector environments."""
        if isinstance(seed, int | np.integer):
            seeds: Sequence[int | None] = range(int(seed), int(seed) + self.count)
        else:
            seeds = [None] * self.count if seed is None else seed
        chosen = (options or {}).get("reset_mask", [True] * self.count)
        if len(seeds) != self.count or len(chosen) != self.count:
            raise _native.InputError(f"a list of seeds, or a reset_mask, must have {self.count} entries")
        games = [(game, self._seed(game, seeds[game])) for game in range(self.count) if chosen[game]]
        observations, self.masks = self._native.reset(games)
        for game, _ in games:
            self._seeded[game] = True
        self._started = all(self._seeded)
        return observations

    def _seed(self, game: int, seed: int | None) -> int | None:
        if seed is None:
            return None if self._seeded[game] else secrets.randbits(64)
        if seed < 0:
            raise _native.InputError(f"the seed {seed} is not a whole number, 0 or more")
        # The seed that Gymnasium draws for itself has 128 bits.
        return operator.index(seed) % 2**64

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[np.float32], NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_]]:
        if not self._started:
            raise ResetNeeded("call reset() before step()")
        (observations, self.masks), scores = self._native.step(np.ascontiguousarray(actions, np.float64).reshape(-1))
        return observations, *scores

    def outcome(self, game: int) -> Any:
        return json.loads(self._native.battle(game).outcome())

    def render(self, game: int) -> str | Image | None:
        if self._render_mode is None:
            return None
        battle = self._native.battle(game)
        return battle.text() if self._render_mode == "ansi" else draw(json.loads(battle.picture()))
