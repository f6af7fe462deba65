"""Teaches a vulture to kite four zealots, then tests it against a random agent on seeds that it never saw.

    pip install cma && python python/examples/train_vulture.py

The policy scores each action with six weights, and pycma's evolution strategy learns them. A whole generation plays
at once, in the native vector environment.
"""

from collections.abc import Callable
from typing import Any

import cma
import gymnasium
import numpy as np
import sandtable_sim  # noqa: F401  (registers the environments)
from numpy.typing import NDArray

POPULATION = 48
GAMES_EACH = 4
GENERATIONS = 40
MAX_STEPS = 400
TEST_SEEDS = range(1_000_000, 1_000_500)

WEIGHTS = 6
ACTIONS, MOVES, ATTACK_NEAREST = 13, slice(1, 9), 9
ANGLES = np.arange(8) * np.pi / 4
WAYS = np.array([np.sin(ANGLES), -np.cos(ANGLES)])

Array = NDArray[Any]
#: From observations to a score for each action.
Policy = Callable[[Array], Array]


def weighted(weights: Array) -> Policy:
    """`weights` has a row for each game, or one for all. The eight moves share theirs, so there is little to learn."""
    nearest, crowd, room, attack, reloading, distance = weights.T[:, :, None]

    def scores(seen: Array) -> Array:
        cooldown, rooms, foes = seen[:, 1:2], seen[:, 2:10], seen[:, 10:].reshape(len(seen), 4, 6)
        towards = foes[:, :, 1:3] @ WAYS
        result = np.full((len(seen), ACTIONS), -np.inf)
        result[:, MOVES] = nearest * towards[:, 0] + crowd * towards.mean(axis=1) + room * rooms
        result[:, [ATTACK_NEAREST]] = attack + reloading * cooldown + distance * foes[:, 0, 3:4]
        return result

    return scores


def play(seeds: list[int], policy: Policy) -> tuple[Array, Array]:
    """The return of an episode on each seed, and whether it was won."""
    env = gymnasium.make_vec("sandtable/Vulture-v0", len(seeds), max_steps=MAX_STEPS)
    observations, info = env.reset(seed=seeds)  # type: ignore[arg-type]  # Gymnasium's base class omits lists.
    returns, won, playing = np.zeros(len(seeds)), np.zeros(len(seeds), bool), np.ones(len(seeds), bool)
    while playing.any():
        actions = np.where(info["action_mask"], policy(observations), -np.inf).argmax(axis=1)
        observations, rewards, terminated, truncated, info = env.step(actions)
        returns += rewards * playing
        # The first feature is the vulture's HP, and only a win ends the game with some left.
        won |= playing & terminated & (observations[:, 0] > 0)
        playing &= ~(terminated | truncated)
    return returns, won


def main() -> None:
    strategy = cma.CMAEvolutionStrategy(np.zeros(WEIGHTS), 1.0, {"popsize": POPULATION, "seed": 1, "verbose": -9})
    for generation in range(GENERATIONS):
        candidates = strategy.ask()
        seeds = [generation * GAMES_EACH + game for game in range(GAMES_EACH)] * POPULATION
        returns, _ = play(seeds, weighted(np.repeat(candidates, GAMES_EACH, axis=0)))
        strategy.tell(candidates, list(-returns.reshape(POPULATION, GAMES_EACH).mean(axis=1)))
        if generation % 5 == 0:
            print(f"generation {generation}: mean return {returns.mean():+.2f}")

    random = np.random.default_rng(0)
    agents: dict[str, Policy] = {
        "random": lambda seen: random.random((len(seen), ACTIONS)),
        "trained": weighted(strategy.mean[None]),
    }
    for name, policy in agents.items():
        returns, won = play(list(TEST_SEEDS), policy)
        print(f"{name}: mean return {returns.mean():+.2f}, {won.sum()} wins of {len(won)}")


if __name__ == "__main__":
    main()
