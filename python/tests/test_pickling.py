"""Copies that can cross to another process."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
import sandtable_sim as st
import supersuit
from sandtable_sim.envs import ArenaEnv, ArenaVectorEnv
from test_envs import IDS

COPIES = [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]


def steps(env, actions):
    taken = []
    for action in actions:
        taken.append(env.step(action))
        if np.ndim(taken[-1][2]) == 0 and (taken[-1][2] or taken[-1][3]):
            taken.append(env.reset())
    return taken


@pytest.mark.parametrize("twin_of", COPIES)
@pytest.mark.parametrize("make", [gymnasium.make, lambda name, **options: gymnasium.make_vec(name, 2, **options)])
@pytest.mark.parametrize("name", IDS)
def test_an_environment_goes_on_from_the_middle_of_an_episode(name, make, twin_of):
    env = twin_of(make(name, max_steps=7))
    env.reset(seed=3)
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(30)]
    steps(env, actions[:10])
    twin = twin_of(env)
    np.testing.assert_equal(steps(twin, actions[10:]), steps(env, actions[10:]))


@pytest.mark.parametrize("twin_of", COPIES)
def test_the_arena_goes_on_too(twin_of):
    single, many = ArenaEnv(units=5, set={"marine.hp": 90}), ArenaVectorEnv(3, units=5)
    for env, action in [(single, {"unit_0": 2}), (many, np.full((3, 5), 2))]:
        env.reset(seed=1)
        env.step(action)
        np.testing.assert_equal(twin_of(env).step(action), env.step(action))


@pytest.mark.parametrize("game", ["arena", "ants", "artillery", "rts", "dungeon", "units.csv"])
def test_a_simulation_ends_as_it_would_have(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "units.csv").write_text("Unit,Cost,HP,Attack,Reload (s)\nPikeman,60,55,5,2\nKnight,135,100,10,1\n")
    battle = st.Simulation(game, seed=5, army=["3 pikeman", "knight"] if game == "units.csv" else None)
    for _ in range(2):
        battle.step()
    saved = pickle.dumps(battle.copy())
    (tmp_path / "units.csv").unlink()
    twin = pickle.loads(saved)
    assert twin.state == battle.state
    while not battle.is_over and battle.frame < 200:
        assert twin.step() == battle.step()
    assert twin.outcome == battle.outcome


@pytest.mark.parametrize("twin_of", COPIES)
def test_a_result_keeps_all_its_forms(twin_of):
    for result in [st.matchups(kinds="marine,tank", battles=50), st.run("artillery"), st.batch([{"units": []}])]:
        twin = twin_of(twin_of(result))
        assert (twin.to_dict(), str(twin), twin.ok) == (result.to_dict(), str(result), result.ok)
        assert twin.to_html() == result.to_html()
        assert twin.to_pandas().equals(result.to_pandas())


@pytest.mark.parametrize("processes", [0, 2])
def test_supersuit_takes_the_arena(processes):
    one = supersuit.pettingzoo_env_to_vec_env_v1(supersuit.black_death_v3(ArenaEnv(units=4, max_steps=10)))
    many = supersuit.concat_vec_envs_v1(one, 2, num_cpus=processes)
    try:
        observations, _ = many.reset(seed=0)
        assert len(observations) == 8
        assert not np.array_equal(observations[:4], observations[4:])
        steps = [[np.copy(part) for part in many.step(np.zeros(8, np.int64))[1:3]] for _ in range(25)]
        rewards, ended = np.array(steps).swapaxes(0, 1)
        assert np.abs(rewards).sum() > 0
        assert (ended.sum(axis=0) >= 2).all(), "each episode ends, and the next begins"
    finally:
        many.close()
