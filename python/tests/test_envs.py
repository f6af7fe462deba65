import gymnasium
import numpy as np
import pytest
import sandtable_sim as st
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test
from sandtable_sim.envs import ArenaEnv, ArenaVectorEnv

pytestmark = pytest.mark.filterwarnings("error")
IDS = [f"sandtable/{name}-v0" for name in ("Dungeon", "Ants", "Artillery", "Vulture")]
DUEL = {"units": [{"kind": "marine", "at": [0, 0]}, {"kind": "turret", "at": [1, 0]}]}


def play(env, actions):
    return [env.step(env.unwrapped.action_names.index(action)) for action in actions]


@pytest.mark.parametrize("name", IDS)
def test_gymnasium_accepts_it(name):
    check_env(gymnasium.make(name).unwrapped)


@pytest.mark.parametrize("name", IDS)
def test_the_native_vector_env_equals_gymnasiums_own_through_autoresets(name):
    native = gymnasium.make_vec(name, 3, max_steps=25)
    plain = gymnasium.make_vec(name, 3, vectorization_mode="sync", max_steps=25)
    assert type(native).__name__ == "GameVectorEnv"
    np.testing.assert_array_equal(native.reset(seed=7)[0], plain.reset(seed=7)[0])
    native.action_space.seed(1)
    ends = 0
    for _ in range(80):
        actions = native.action_space.sample()
        (*ours, our_info), (*theirs, their_info) = native.step(actions), plain.step(actions)
        np.testing.assert_equal(ours, theirs)
        np.testing.assert_equal(our_info, their_info)
        np.testing.assert_equal(native.action_masks(), plain.call("action_masks"))
        np.testing.assert_equal(native.call("action_masks"), plain.call("action_masks"))
        assert ours[0] in native.observation_space
        ends += (ours[2] | ours[3]).sum()
    assert ends >= 9


def test_a_mask_can_be_sampled_from():
    env, many = gymnasium.make("sandtable/Ants-v0"), gymnasium.make_vec("sandtable/Ants-v0", 3)
    env.reset(seed=0)
    many.reset(seed=0)
    mask, masks = env.unwrapped.action_masks(), many.action_masks()
    assert not mask.all()
    for _ in range(50):
        assert mask[env.action_space.sample(mask)]
        assert masks[range(3), many.action_space.sample(masks)].all()


@pytest.mark.parametrize("make", [gymnasium.make, lambda name: gymnasium.make_vec(name, 2)])
def test_the_seed_that_gymnasium_drew_plays_the_episode_again(make):
    env = make("sandtable/Artillery-v0")
    first = env.reset()[0]
    assert not np.array_equal(env.reset()[0], first)
    np.testing.assert_equal(env.reset(seed=env.np_random_seed)[0], first)


@pytest.mark.parametrize("name", IDS)
def test_it_renders_as_text_and_as_pixels(name):
    text, pixels = (gymnasium.make(name, render_mode=mode) for mode in ("ansi", "rgb_array"))
    text.reset(seed=1)
    pixels.reset(seed=1)
    assert text.render().count("\n") > 2
    assert len(np.unique(pixels.render().reshape(-1, 3)[::7], axis=0)) > 1


def test_a_win_is_terminated_and_a_step_limit_is_truncated():
    env = gymnasium.make("sandtable/Dungeon-v0", scenario={"map": "S.E"}, max_steps=2)
    _, info = env.reset(seed=0)
    assert [name for name, legal in zip(env.unwrapped.action_names, info["action_mask"], strict=True) if legal] == [
        "right"
    ]
    assert play(env, ["right", "right"])[-1][2:4] == (True, False)
    env.reset()
    assert play(env, ["right", "left"])[-1][2:4] == (False, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_ants_rewards_a_win_and_masks_what_food_cannot_buy():
    env = gymnasium.make("sandtable/Ants-v0", set={"plan": "test", "food": 3})
    names = env.unwrapped.action_names
    mask = env.reset(seed=0)[1]["action_mask"]
    assert (mask[names.index("thrower 0 0")], mask[names.index("laser 0 0")]) == (1, 0)
    steps = play(env, ["thrower 0 0"] + ["pass"] * 8)
    assert steps[-1][4]["outcome"]["end"] == "won"
    assert sum(step[1] for step in steps) == pytest.approx(2)


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_games_that_end_in_one_step_may_have_a_winner_or_none(mode):
    games = gymnasium.make_vec("sandtable/Artillery-v0", 32, vectorization_mode=mode, max_steps=5)
    games.reset(seed=0)
    games.action_space.seed(0)
    winners = []
    for _ in range(12):
        info = games.step(games.action_space.sample())[4]
        winners += [set(info["outcome"]["winner"][info["_outcome"]])] if "outcome" in info else []
    assert any({1, None} <= together for together in winners)


@pytest.mark.parametrize("action", [-1, 10**6, 0.5, float("nan"), [0, 0]])
def test_an_action_outside_the_space_is_refused(action):
    env = gymnasium.make("sandtable/Dungeon-v0").unwrapped
    env.reset(seed=0)
    with pytest.raises(st.InputError):
        env.step(action)


@pytest.mark.parametrize("options", [{}, {"units": 6, "agents": [4, 1]}, {"scenario": DUEL}])
def test_pettingzoo_accepts_the_arena(options):
    parallel_api_test(ArenaEnv(**options), num_cycles=300)
    parallel_seed_test(lambda: ArenaEnv(**options))


def test_agents_that_leave_it_to_the_rules_play_the_battle_of_the_command_line():
    env = ArenaEnv(DUEL, agents=[0], render_mode="ansi")
    env.reset(seed=0)
    earned = 0
    while env.agents:
        _, rewards, terminated, _, _ = env.step({"unit_0": env.action_names.index("auto")})
        earned += rewards["unit_0"]
    assert terminated == {"unit_0": True}
    assert earned == pytest.approx(2)
    assert str(st.run(DUEL, format="classic")).endswith(env.render().rstrip("\n"))


def test_the_arena_vector_env_plays_the_battles_of_single_ones():
    vector, single = ArenaVectorEnv(2000, units=6), ArenaEnv(units=6)
    vector.reset(seed=10)
    single.reset(seed=1509)
    random = np.random.default_rng(0)
    while single.agents:
        actions = random.integers(len(vector.action_names), size=(2000, 6))
        observations, rewards, *_ = vector.step(actions)
        seen, earned, *_ = single.step(dict(zip(single.possible_agents, actions[1499], strict=True)))
        for agent in seen:
            place = single.possible_agents.index(agent)
            np.testing.assert_equal((seen[agent], earned[agent]), (observations[1499, place], rewards[1499, place]))


def test_a_bad_arena_is_refused():
    for options in [{"agents": [16]}, {"agents": [1, 1]}, {"agents": []}, {"units": 0}, {"units": 10**9}]:
        with pytest.raises(st.InputError):
            ArenaEnv(**options)


def test_the_arena_mask_is_the_legal_orders():
    units = [
        {"kind": kind, "at": [x, 0]} for x, kind in enumerate(["marine", "tank", "wraith", "turret", "smart_mine"])
    ]
    env, battle = ArenaEnv({"units": units}), st.Simulation({"units": units})
    infos = env.reset(seed=0)[1]
    for _ in range(6):
        for agent in env.agents:
            orders = [order for order in battle.legal_orders(int(agent.removeprefix("unit_"))) if order != "patrol"]
            assert infos[agent]["action_mask"][1:].sum() == len(orders)
        infos = env.step({})[4]
        battle.step()
