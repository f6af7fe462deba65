import re
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
import sandtable_sim as st
from sandtable_sim import _options

ROOT = Path(__file__).parents[2]
COMMANDS = ["matchups", "sweep", "compare", "tune", "test", "counter", "run", "batch", "aim", "check", "new", "rules"]


@pytest.mark.parametrize("command", [*COMMANDS, "train", "schema", "replay", "play"])
def test_each_flag_of_a_command_is_a_keyword(command, command_line):
    flags = set(re.findall(r"^ +--([a-z-]+)", command_line(command, "--help").stdout, re.MULTILINE))
    keywords = getattr(_options, f"{command.title()}Options").__annotations__
    keywords = keywords.keys() - _options.FunctionOptions.__annotations__.keys()
    assert flags == {name.rstrip("_").replace("_", "-") for name in keywords}


def test_an_unknown_keyword_has_the_released_message():
    with pytest.raises(st.InputError) as raised:
        st.matchups(batles=5)
    assert str(raised.value) == "unexpected argument '--batles' found\n  tip: a similar argument exists: '--battles'"


def test_mypy_catches_a_misspelt_keyword_and_a_wrong_type(tmp_path):
    script = tmp_path / "script.py"
    calls = ["st.matchups(battles=5, set={'a': 1})", "st.matchups(batles=5)", "st.matchups(engine='quick')"]
    script.write_text("\n".join(["import sandtable_sim as st", *calls]))
    found = subprocess.run(
        [sys.executable, "-m", "mypy", script], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert re.findall(r"script.py:(\d): error", found.stdout) == ["3", "4"]
    assert 'Unexpected keyword argument "batles"' in found.stdout


def test_a_number_may_be_a_float_or_text():
    results = [
        st.matchups(kinds=kinds, battles=battles)
        for kinds, battles in [("marine,tank", 1e3), (["marine", "tank"], "1,000")]
    ]
    assert results[0].to_dict() == results[1].to_dict()
    assert results[0]["royale"]["battles"] == 1000


def test_messages_name_keywords_and_no_flags():
    for call, message in [
        (lambda: st.tune(vary="marine.hp=1..9"), "(see `goal`)"),
        (lambda: st.matchups(set={"marine.hp": -1}), "`set` marine.hp=-1"),
        (lambda: st.matchups(battles=True), "`battles`"),
        (lambda: st.counter(budget=3), "`against` is required"),
        (lambda: st.matchups(csv="a", html="a"), "`csv` and `html`"),
    ]:
        with pytest.raises(st.InputError, match=re.escape(message)) as raised:
            call()
        assert "--" not in str(raised.value)


def test_each_warning_is_its_own_and_points_at_the_call():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        st.check({"kinds": {"marine": {"vision": 1, "range": 3}, "tank": {"vision": 1, "range": 3}}})
        st.Simulation({"kinds": {"marine": {"vision": 1, "range": 3}}, "units": []})
    assert [warning.filename for warning in caught] == [__file__] * 3


def test_files_are_written_and_a_replay_verifies(tmp_path):
    outcome = st.run("artillery", seed=2, record=tmp_path / "duel.replay")
    assert st.replay(tmp_path / "duel.replay", verify=True)["complete"]
    assert st.run("artillery", seed=2, format="jsonl").to_dict()[-1] == {"outcome": outcome.to_dict()}
    st.matchups(kinds="marine,tank", battles=100, html=tmp_path / "page.html", csv=tmp_path / "figures.csv")
    assert "sandtable_sim.matchups(kinds=" in (tmp_path / "page.html").read_text()
    assert "survival.marine" in (tmp_path / "figures.csv").read_text()


def test_a_sheet_gives_its_model_and_a_game_its_benchmark(tmp_path):
    (tmp_path / "units.csv").write_text("Unit,Cost,HP,Attack\nPikeman,60,55,5\nKnight,135,100,10\n")
    assert st.new("roster", from_=tmp_path / "units.csv")["sheet"].endswith("units.csv")
    assert [size["units"] for size in st.bench("rts", units=[2, 3], battles=1)["sizes"]] == [2, 3]
