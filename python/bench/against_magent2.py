"""Agent-steps a second of the arena's vector environment and of MAgent2's battle, in one run on one core.

    pip install magent2 && python python/bench/against_magent2.py

A step counts for each living agent that acts and then gets an observation. Actions are random, and drawn outside the
timing. Times are CPU time.
"""

import statistics
import time
from collections.abc import Callable

import numpy as np
from magent2.environments import battle_v4
from sandtable_sim.envs import ArenaVectorEnv

MAP_SIZE = 20
BATTLES = 256
SECONDS = 1.0
ROUNDS = 5
RANDOM = np.random.default_rng(0)

#: Plays one step, and returns the agents that acted and the seconds that it took.
Step = Callable[[], tuple[int, float]]


def magent2() -> Step:
    env = battle_v4.parallel_env(map_size=MAP_SIZE, max_cycles=200)
    env.reset(seed=0)
    choices = env.action_space(env.agents[0]).n

    def step() -> tuple[int, float]:
        actions = dict(zip(env.agents, RANDOM.integers(choices, size=len(env.agents)).tolist(), strict=True))
        start = time.process_time()
        env.step(actions)
        if not env.agents:
            env.reset()
        return len(actions), time.process_time() - start

    return step


def arena(units: int) -> Step:
    env = ArenaVectorEnv(BATTLES, units=units, max_steps=200)
    env.reset(seed=0)
    acting = np.ones((BATTLES, units), np.bool_)

    def step() -> tuple[int, float]:
        nonlocal acting
        actions = RANDOM.integers(len(env.action_names), size=acting.shape)
        start = time.process_time()
        _, _, terminated, truncated, _ = env.step(actions)
        seconds = time.process_time() - start
        acted, acting = int(acting.sum()), ~(terminated | truncated)
        return acted, seconds

    return step


def rate(step: Step) -> float:
    agent_steps, seconds = 0, 0.0
    while seconds < SECONDS:
        acted, took = step()
        agent_steps, seconds = agent_steps + acted, seconds + took
    return agent_steps / seconds


def main() -> None:
    agents = len(battle_v4.parallel_env(map_size=MAP_SIZE).possible_agents)
    theirs, ours = magent2(), arena(agents)
    rounds = [(rate(theirs), rate(ours)) for _ in range(ROUNDS)]
    print(f"{agents} agents a battle, agent-steps a second, medians of {ROUNDS} rounds")
    print(f"MAgent2    {statistics.median(them for them, _ in rounds):12,.0f}")
    print(f"sandtable  {statistics.median(us for _, us in rounds):12,.0f}")
    print(f"ratio      {statistics.median(us / them for them, us in rounds):12.1f}")


if __name__ == "__main__":
    main()
