"""The games with one agent, for Gymnasium. Make them with `gymnasium.make` and `gymnasium.make_vec`."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from sandtable_sim._options import Source
from sandtable_sim.envs._games import MAX_STEPS, METADATA, Games, Seeds
from sandtable_sim.envs._spaces import MultiDiscrete

Observation = NDArray[np.float32]


def _own_seed(env: "GameEnv | GameVectorEnv", games: Games) -> int | None:
    """The first reset with no seed takes the one that Gymnasium drew, so that `np_random_seed` plays it again."""
    drawn = None if games.is_seeded else env.np_random_seed
    # Gymnasium gives -1 for a generator that was set from outside.
    return None if drawn == -1 else drawn


class _Side(int):
    """The number of a side. Gymnasium would gather plain numbers in an array that has no room for `None`."""


def _outcome(games: Games, game: int) -> dict[str, Any]:
    outcome: dict[str, Any] = games.outcome(game)
    if isinstance(outcome.get("winner"), int):
        outcome["winner"] = _Side(outcome["winner"])
    return outcome


class GameEnv(gymnasium.Env[Observation, Any]):
    metadata = METADATA

    def __init__(
        self,
        game: str,
        scenario: Source | None = None,
        set: Mapping[str, object] | None = None,
        max_steps: int = MAX_STEPS,
        render_mode: str | None = None,
    ) -> None:
        self._games = Games(game, 1, scenario, set, max_steps, render_mode)
        self._over = False
        self.render_mode = render_mode
        self.observation_space = self._games.observation_space()
        self.action_space = self._games.action_space()
        self.action_names = self._games.action_names

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._over = False
        return self._games.reset(_own_seed(self, self._games) if seed is None else seed)[0, 0], self._info()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._over:
            raise ResetNeeded("the episode is over: call reset()")
        observations, rewards, terminated, truncated = self._games.step(action)
        self._over = terminated.item() or truncated.item()
        return observations[0, 0], rewards.item(), terminated.item(), truncated.item(), self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask under the name that sb3-contrib's `MaskablePPO` looks for."""
        return np.asarray(self._games.masks[0, 0], dtype=np.bool_)

    def _info(self) -> dict[str, Any]:
        info: dict[str, Any] = {"action_mask": self._games.masks[0, 0]} if self.action_names else {}
        if self._over:
            info["outcome"] = _outcome(self._games, 0)
        return info

    def render(self) -> Any:
        return self._games.render(0)


class GameVectorEnv(VectorEnv[Observation, Any, NDArray[Any]]):
    """All the games are stepped in one native call. One that has ended starts again in the next step."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        scenario: Source | None = None,
        set: Mapping[str, object] | None = None,
        max_steps: int = MAX_STEPS,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._games = Games(game, num_envs, scenario, set, min(max_steps, max_episode_steps or max_steps), render_mode)
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.single_observation_space = self._games.observation_space()
        self.single_action_space = self._games.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_names = self._games.action_names
        if self.action_names:
            self.action_space = MultiDiscrete(np.full(num_envs, len(self.action_names)))
        else:
            self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: Seeds = None, options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed if isinstance(seed, int) else None)
        seed = _own_seed(self, self._games) if seed is None else seed
        return self._games.reset(seed, options)[:, 0], self._info()

    def step(self, actions: Any) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        observations, rewards, terminated, truncated = self._games.step(actions)
        info = self._info()
        for game in np.flatnonzero(terminated | truncated).tolist():
            info = self._add_info(info, {"outcome": _outcome(self._games, game)}, game)
        return observations[:, 0], rewards[:, 0], terminated[:, 0], truncated[:, 0], info

    def action_masks(self) -> NDArray[np.bool_]:
        """A row for each game."""
        return np.asarray(self._games.masks[:, 0], dtype=np.bool_)

    def call(self, name: str) -> tuple[Any, ...]:
        """What `SyncVectorEnv.call` gives for `action_masks`, `action_names` and `render`."""
        if name == "action_names":
            return (self.action_names,) * self.num_envs
        if name not in ("action_masks", "render"):
            raise AttributeError(f"the games of a native vector environment have no {name!r}")
        return tuple(self.action_masks() if name == "action_masks" else map(self._games.render, range(self.num_envs)))

    get_attr = call

    def _info(self) -> dict[str, Any]:
        if not self.action_names:
            return {}
        return {"action_mask": self._games.masks[:, 0], "_action_mask": np.ones(self.num_envs, np.bool_)}

    def render(self) -> Any:
        return None if self.render_mode is None else tuple(map(self._games.render, range(self.num_envs)))
