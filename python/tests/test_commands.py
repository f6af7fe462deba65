import _thread
import json
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import numpy as np
import pytest
import sandtable_sim as st

DUEL = {"game": "arena", "units": [{"kind": "marine", "at": [0, 0]}, {"kind": "turret", "at": [1, 0]}]}
SMALL = {"battles": 2000, "seed": 5}
SMALL_FLAGS = ["--battles", "2000", "--seed", "5"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: st.matchups(kinds=["marine", "tank"], **SMALL), ["matchups", "--kinds", "marine,tank", *SMALL_FLAGS]),
        (
            lambda: st.matchups(army=["5 marine", "2 tank, 1 turret"], **SMALL),
            ["matchups", "--army", "5 marine", "--army", "2 tank, 1 turret", *SMALL_FLAGS],
        ),
        (lambda: st.train(kind="turret", battles=100), ["train", "--kind", "turret", "--battles", "100"]),
        (
            lambda: st.tune(vary="marine.hp=30,40", maximize="survival.marine", **SMALL),
            ["tune", "--vary", "marine.hp=30,40", "--maximize", "survival.marine", *SMALL_FLAGS],
        ),
        (
            lambda: st.sweep(vary={"marine.hp": range(20, 41, 10)}, **SMALL),
            ["sweep", "--vary", "marine.hp=20..40:10", *SMALL_FLAGS],
        ),
        (
            lambda: st.compare(set={"marine.ap": np.int64(9)}, **SMALL),
            ["compare", "--set", "marine.ap=9", *SMALL_FLAGS],
        ),
        (
            lambda: st.tune(vary={"marine.ap": (1, 20)}, goal="survival.marine=0.3..0.4", **SMALL),
            ["tune", "--vary", "marine.ap=1..20", "--goal", "survival.marine=0.3..0.4", *SMALL_FLAGS],
        ),
        (
            lambda: st.aim(dx=-250, dy=40, wind=-0.02, wall=[(-100, 80)]),
            ["aim", "--dx=-250", "--dy=40", "--wind=-0.02", "--wall=-100,80"],
        ),
        (lambda: st.run("dungeon", seed=3), ["run", "dungeon", "--seed", "3"]),
        (lambda: st.rules("ants"), ["rules", "ants"]),
    ],
)
def test_python_gives_the_json_of_the_command_line(call, words, command_line):
    assert call().to_dict() == json.loads(command_line(*words, "--json").stdout)


def test_a_batch_of_dicts_equals_a_batch_of_lines(command_line):
    printed = command_line("batch", "-", stdin=f"{json.dumps(DUEL)}\n" * 2).stdout
    outcomes = [json.loads(line) for line in printed.splitlines()]
    assert outcomes == list(st.batch([DUEL, DUEL])) == [{"end": "win", "hp": [35, 0]}] * 2


def test_two_dicts_are_compared():
    same = st.compare({"kinds": {"marine": {"hp": 35}}}, {"game": "arena"}, **SMALL)
    assert {change["new"] == change["old"] for change in same["changes"]} <= {True}
    assert st.compare({}, {"kinds": {"marine": {"ap": 30}}}, **SMALL)["changes"][0]["low"] != 0


def test_bad_input_raises_the_message_of_the_command_line(tmp_path, command_line):
    file = tmp_path / "rules.toml"
    file.write_text('game = "arena"\n[kinds.marine]\nhp = -5\n')
    with pytest.raises(st.InputError) as raised:
        st.matchups(file)
    assert f"error: {raised.value}\n" == command_line("matchups", file).stderr
    assert "rules.toml:3" in str(raised.value)


def test_other_misuse_is_an_input_error_too():
    for call, message in [
        (lambda: st.matchups(batles=5), "--battles"),
        (lambda: st.matchups(battles=-1), "1 or more"),
        (lambda: st.matchups({"kinds": {"a": object()}}), "object"),
        (lambda: st.sweep(vary={"marine.hp": range(5, 5)}), "empty"),
        (lambda: st.sweep(vary={"marine.hp": [1, 2, 3]}), "no range"),
    ]:
        with pytest.raises(st.InputError, match=message):
            call()


def test_a_failed_check_is_a_result_and_no_shot_is_an_exception():
    assert not st.test({"expect": [{"metric": "survival.marine", "within": [0.99, 1]}]}, **SMALL).ok
    with pytest.raises(st.CheckFailed):
        st.aim(dx=1e6, dy=0)


def test_a_warning_is_a_python_warning():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        st.check({"kinds": {"marine": {"vision": 1, "range": 3}}})
    assert "vision" in str(caught[0].message)


def test_a_result_becomes_tables_and_a_page():
    result = st.matchups(kinds=["marine", "tank"], **SMALL)
    survival = [kind["survival"]["mean"] for kind in result["royale"]["kinds"]]
    for convert in (result.to_pandas, result.to_polars, result.to_numpy):
        assert list(convert("royale.kinds")["survival.mean"]) == survival
        sheet = convert()
        assert dict(zip(sheet["metric"], sheet["mean"], strict=True))["survival.marine"] == survival[0]
    assert "marine" in repr(result)
    assert result._repr_html_().startswith("<iframe")
    with pytest.raises(KeyError, match="duels"):
        result.to_pandas("nothing")


@pytest.mark.usefixtures("ctrl_c")
@pytest.mark.parametrize(
    "call",
    [
        lambda: st.matchups(battles=10**12),
        lambda: st.matchups("dungeon", set={"width": 1024, "height": 1024, "stages": 50}),
    ],
)
def test_a_long_call_lets_other_threads_run_and_stops_on_ctrl_c(call):
    # The timer needs the GIL to fire, and these battles would take days.
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        call()


def test_a_keyword_without_effect_is_warned_of():
    with pytest.warns(UserWarning, match="`engine` fast: it has no effect here"):
        st.matchups("ants", engine="fast", battles=1, kinds="thrower,bee")
    with pytest.warns(UserWarning, match="`set` marine.cost=9: .*it has no effect here"):
        st.Simulation(DUEL, set={"marine.cost": 9})


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device stands in for a full disk")
def test_a_file_that_fails_costs_neither_the_result_nor_the_other_files(tmp_path):
    with pytest.warns(UserWarning, match="cannot write /dev/full"):
        result = st.matchups(kinds="marine,tank", csv="/dev/full", html=tmp_path / "page.html", **SMALL)
    assert not result.ok
    assert result.to_dict() == st.matchups(kinds="marine,tank", **SMALL).to_dict()
    assert "</html>" in (tmp_path / "page.html").read_text()


def test_the_wheel_has_the_command():
    command = Path(sys.executable).with_name("sandtable")
    done = subprocess.run(
        [command, "run", "-", "--json"], input=json.dumps(DUEL), capture_output=True, text=True, check=True
    )
    assert json.loads(done.stdout)["end"] == "win"
    assert subprocess.run([command, "run", "missing.toml"], capture_output=True, check=False).returncode == 2
