"""The arena, where agents take over any units and the built-in rules drive the rest."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray
from pettingzoo import ParallelEnv

from sandtable_sim import _native
from sandtable_sim._options import Source
from sandtable_sim.envs._games import METADATA, Games, Seeds

Observation = NDArray[np.float32]
Infos = dict[str, dict[str, Any]]

MAX_FRAMES = 200
UNITS = 16


def _games(
    count: int,
    scenario: Source | None,
    changes: Mapping[str, object] | None,
    units: int,
    agents: Sequence[int] | None,
    max_steps: int,
    render_mode: str | None,
) -> Games:
    if units < 0 or any(unit < 0 for unit in agents or ()):
        raise _native.InputError("`units` and `agents` cannot be negative")
    return Games("arena", count, scenario, changes, max_steps, render_mode, units=units, agents=agents)


class ArenaEnv(ParallelEnv):  # type: ignore[misc]  # PettingZoo ships no types.
    """One battle, as a PettingZoo parallel environment.

    The units are the scenario's or, if it places none, `units` random ones. `agents` lists the numbers of those that
    agents take over; by default, all.
    """

    metadata = METADATA | {"name": "sandtable_arena_v0", "is_parallelizable": True}

    def __init__(
        self,
        scenario: Source | None = None,
        *,
        set: Mapping[str, object] | None = None,
        units: int = UNITS,
        agents: Sequence[int] | None = None,
        max_steps: int = MAX_FRAMES,
        render_mode: str | None = None,
    ) -> None:
        self._games = _games(1, scenario, set, units, agents, max_steps, render_mode)
        self.render_mode = render_mode
        self.action_names = self._games.action_names
        self.possible_agents = [f"unit_{unit}" for unit in agents or range(self._games.agents)]
        self.agents: list[str] = []
        self._has_begun = False
        self._places = {agent: place for place, agent in enumerate(self.possible_agents)}
        self.observation_spaces = {agent: self._games.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: self._games.action_space() for agent in self.possible_agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        observations = self._games.reset(seed)
        self.agents, self._has_begun = list(self.possible_agents), True
        return self._by_agent(observations[0]), self._infos()

    def step(
        self, actions: Mapping[str, int]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An agent that is given no action follows the built-in rules."""
        if not self.agents:
            if actions or not self._has_begun:
                raise ResetNeeded("no agent is left: call reset()")
            # SuperSuit's `black_death_v3` learns that an episode is over only from such a step.
            return {}, {}, {}, {}, {}
        if strangers := actions.keys() - self._places.keys():
            raise _native.InputError(f"unknown agent {min(map(repr, strangers))}; they are in `possible_agents`")
        observations, *scores = self._games.step([actions.get(agent, 0) for agent in self.possible_agents])
        rewards, terminated, truncated = (self._by_agent(score[0].tolist()) for score in scores)
        result = self._by_agent(observations[0]), rewards, terminated, truncated, self._infos()
        self.agents = [agent for agent in self.agents if not (terminated[agent] or truncated[agent])]
        return result

    def _by_agent(self, values: Any) -> dict[str, Any]:
        return {agent: values[self._places[agent]] for agent in self.agents}

    def _infos(self) -> Infos:
        return {agent: {"action_mask": mask} for agent, mask in self._by_agent(self._games.masks[0]).items()}

    def render(self) -> Any:
        return self._games.render(0)


class ArenaVectorEnv:
    """Many battles, stepped in one native call. Each array's first two axes are the battle and the agent.

    A dead agent stays terminated, with an observation of zeros. Once all the agents of a battle are terminated or
    truncated, the next step starts its next episode.
    """

    def __init__(
        self,
        num_envs: int,
        scenario: Source | None = None,
        *,
        set: Mapping[str, object] | None = None,
        units: int = UNITS,
        agents: Sequence[int] | None = None,
        max_steps: int = MAX_FRAMES,
        render_mode: str | None = None,
    ) -> None:
        self._games = _games(num_envs, scenario, set, units, agents, max_steps, render_mode)
        self.num_envs = num_envs
        self.num_agents = self._games.agents
        self.action_names = self._games.action_names
        self.agent_observation_space = self._games.observation_space()
        self.agent_action_space = self._games.action_space()

    def reset(self, *, seed: Seeds = None) -> tuple[Observation, dict[str, Any]]:
        return self._games.reset(seed), {"action_mask": self._games.masks}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        return *self._games.step(actions), {"action_mask": self._games.masks}

    def action_masks(self) -> NDArray[np.bool_]:
        return np.asarray(self._games.masks, dtype=np.bool_)

    def outcome(self, battle: int) -> Any:
        """How a battle stands, or how it ended if the last step ended it."""
        return self._games.outcome(range(self.num_envs)[battle])

    def render(self, battle: int = 0) -> Any:
        return self._games.render(range(self.num_envs)[battle])
