"""Teaches a vulture to kite four zealots, then tests it against a random agent on seeds that it never saw.

    pip install cma && python python/examples/train_vulture.py

The policy is one linear layer, and pycma's evolution strategy does the learning. A whole generation plays at once,
in the native vector environment.
"""

from collections.abc import Callable
from typing import Any

import cma
import gymnasium
import numpy as np
import sandtable_sim  # noqa: F401  (registers the environments)
from numpy.typing import NDArray

POPULATION = 48
GAMES_EACH = 3
GENERATIONS = 400
MAX_STEPS = 400
ALIVE_BONUS = 0.5
TEST_SEEDS = range(1_000_000, 1_000_500)

Array = NDArray[Any]
#: From observations to a score for each action.
Policy = Callable[[Array], Array]


def make(count: int) -> gymnasium.vector.VectorEnv[Any, Any, Any]:
    return gymnasium.make_vec("sandtable/Vulture-v0", count, max_steps=MAX_STEPS)


def play(env: gymnasium.vector.VectorEnv[Any, Any, Any], seeds: Any, policy: Policy) -> tuple[Array, Array, Array]:
    """For one episode in each game: its return, whether it was won, and its steps."""
    observations, info = env.reset(seed=seeds)
    returns, won, playing = np.zeros(env.num_envs), np.zeros(env.num_envs, bool), np.ones(env.num_envs, bool)
    steps = np.zeros(env.num_envs)
    while playing.any():
        steps += playing
        actions = np.where(info["action_mask"], policy(observations), -np.inf).argmax(axis=1)
        observations, rewards, terminated, truncated, info = env.step(actions)
        returns += rewards * playing
        # The first feature is the vulture's HP, and only a win ends the game with some left.
        won |= playing & terminated & (observations[:, 0] > 0)
        playing &= ~(terminated | truncated)
    return returns, won, steps


def linear(weights: Array) -> Policy:
    """`weights` has a matrix for each game, or one for all."""
    return lambda observations: (weights @ observations[:, :, None])[:, :, 0]


def main() -> None:
    env = make(POPULATION * GAMES_EACH)
    shape = (len(env.unwrapped.action_names), *env.single_observation_space.shape)  # type: ignore[attr-defined,misc]
    options = {"popsize": POPULATION, "seed": 1, "CMA_diagonal": True, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy(np.zeros(np.prod(shape)), 1.0, options)
    for generation in range(GENERATIONS):
        candidates = strategy.ask()
        weights = np.repeat(np.reshape(candidates, (POPULATION, *shape)), GAMES_EACH, axis=0).astype(np.float32)
        seeds = [generation * GAMES_EACH + game for game in range(GAMES_EACH)] * POPULATION
        returns, won, steps = play(env, seeds, linear(weights))
        # Without a bonus for staying alive, it settles for trading shots until it dies.
        fitness = (returns + ALIVE_BONUS * np.where(won, 1, steps / MAX_STEPS)).reshape(POPULATION, -1).mean(axis=1)
        strategy.tell(candidates, list(-fitness))
        if generation % 50 == 0:
            print(f"generation {generation}: mean return {returns.mean():+.2f}")

    random = np.random.default_rng(0)
    agents: dict[str, Policy] = {
        "random": lambda observations: random.random((len(observations), shape[0])),
        "trained": linear(strategy.mean.reshape(shape)),
    }
    for name, policy in agents.items():
        returns, won, _ = play(make(len(TEST_SEEDS)), list(TEST_SEEDS), policy)
        print(f"{name}: mean return {returns.mean():+.2f}, {won.sum()} wins of {len(won)}")


if __name__ == "__main__":
    main()
