"""A Python function as a simulator."""

import _thread
import json
import random
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest
import raid
import sandtable_sim as st

pytestmark = pytest.mark.filterwarnings("error")
SWEEP = {"vary": {"boss.hp": st.values([200, 400])}}


def test_a_function_gives_the_result_of_the_program(command_line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def many(parameters, seeds):
        return ({name: np.int64(value) for name, value in raid.play(parameters, seed).items()} for seed in seeds)

    def columns(parameters, seeds):
        frame = pd.DataFrame(many(parameters, seeds))
        return frame if len(seeds) % 2 else {name: frame[name].to_numpy() for name in frame}

    words = [sys.executable, raid.__file__]
    expected = json.loads(
        command_line("sweep", "--vary", "boss.hp=200,400", "--json", "--simulator", " ".join(words)).stdout
    )
    assert st.sweep(simulator=raid.play, **raid.DESCRIPTION, **SWEEP).to_dict() == expected
    assert st.sweep(simulator=many, **raid.DESCRIPTION, **SWEEP).to_dict() == expected
    assert st.sweep(simulator=columns, **raid.DESCRIPTION, **SWEEP).to_dict() == expected
    assert st.sweep(simulator=words, timeout=60, **SWEEP).to_dict() == expected


def test_every_question_takes_one():
    game = {"simulator": raid.play, **raid.DESCRIPTION}
    assert st.check(**game)["simulator"]["repeatable"]
    assert st.compare(set={"boss.hp": 400}, metric="win", **game)["changes"][0]["verdict"] == "changed"
    assert st.tune(vary={"boss.hp": range(50, 400, 100)}, goal={"win": (0.63, 1)}, **game)["set"] == {"boss.hp": 150}
    expect = [{"metric": "win", "within": [0.4, 0.6]}]
    assert [st.test({"parameters": {"boss.hp": hp}, "expect": expect}, **game).ok for hp in (300, 50)] == [True, False]


def test_a_shared_generator_is_safe_whatever_the_threads():
    def play(parameters, seed):
        random.seed(seed)
        time.sleep(0)
        return {"win": random.random() < 0.5, "turns": 1}

    with pytest.warns(UserWarning, match="one battle at a time"):
        many = st.sweep(simulator=play, threads=4, **raid.DESCRIPTION, **SWEEP)
    assert many.to_dict() == st.sweep(simulator=play, **raid.DESCRIPTION, **SWEEP).to_dict()


def test_each_battle_has_its_own_lists_and_words_are_no_range():
    def play(parameters, seed):
        random.Random(seed).shuffle(parameters["deck"])
        return {"top": parameters["deck"].pop() * len(parameters["mode"])}

    game = {"parameters": {"deck": [1, 2, 3], "mode": "easy"}, "metrics": {"top": "amount"}}
    easy, brutal = st.sweep(simulator=play, vary={"mode": ["easy", "brutal"]}, **game)["points"]
    assert brutal["metrics"]["top"]["mean"] == pytest.approx(1.5 * easy["metrics"]["top"]["mean"])


def test_an_exception_names_the_request_and_is_the_cause():
    def play(parameters, seed):
        return {"win": 1 / (400 - parameters["boss.hp"]), "turns": seed % 9}

    with pytest.raises(st.SimulatorError, match=r'(?s)the seed \d+.*ZeroDivisionError.*"boss.hp":400') as raised:
        st.sweep(simulator=play, **raid.DESCRIPTION, **SWEEP)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)


@pytest.mark.parametrize(
    ("result", "part"), [({"win": np.nan, "turns": 1}, "NaN"), (None, "no table"), ({"win": object()}, "only numbers")]
)
def test_a_wrong_result_is_explained(result, part):
    with pytest.raises(st.SimulatorError, match=part):
        st.check(simulator=lambda parameters, seed: result, **raid.DESCRIPTION)


def test_a_setting_can_be_refused():
    def play(parameters, seed):
        return {"error": "too strong"} if parameters["boss.hp"] > 300 else raid.play(parameters, seed)

    with pytest.warns(UserWarning, match="refused boss.hp=400: too strong"):
        assert st.sweep(simulator=play, **raid.DESCRIPTION, **SWEEP)["points"][1]["metrics"]["win"] is None


def test_keywords_that_do_not_go_together_are_refused():
    for options, part in [
        ({"simulator": raid.play}, "two dicts"),
        ({"metrics": {"win": "share"}}, "write `metric`"),
        ({"simulator": raid.play, "timeout": 1, **raid.DESCRIPTION}, "is a command"),
        ({"simulator": "true", "ray": True}, "give a function"),
    ]:
        with pytest.raises(st.InputError, match=part):
            st.sweep(**options, **SWEEP)


def test_ctrl_c_does_not_wait_for_the_battle(ctrl_c):
    released = threading.Event()

    def play(parameters, seed):
        _thread.interrupt_main()
        released.wait(120)
        return {}

    with pytest.raises(KeyboardInterrupt):
        st.sweep(simulator=play, **raid.DESCRIPTION, **SWEEP)
    released.set()
