"""The command with a simulator that is a program. Each of its processes starts a helper, which must end too."""

import json
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from binary import BINARY

SWEEP = ["sweep", "--vary", "boss.hp=200,400", "--json"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def raid(*words):
    return ["--simulator", shlex.join([sys.executable, str(Path(__file__).with_name("raid.py")), *map(str, words)])]


def survivors():
    states = subprocess.run(["ps", "-o", "stat=", *Path("pids").read_text().split()], capture_output=True, check=False)
    return [state for state in states.stdout.split() if not state.startswith(b"Z")]


def battles_played():
    """Since the last call."""
    played = sum(map(int, Path("played").read_text().split()))
    Path("played").unlink()
    return played


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def start(*words):
    def allow_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    return subprocess.Popen([BINARY, *words], stdout=subprocess.PIPE, text=True, preexec_fn=allow_ctrl_c)


def test_any_number_of_threads_gives_one_result_with_one_process_each(command_line):
    one, three = (command_line(*SWEEP, *raid(), "--threads", count) for count in "13")
    assert (one.returncode, one.stderr, one.stdout) == (0, "", three.stdout)
    assert len(Path("pids").read_text().splitlines()) == 1 + 3
    assert survivors() == []
    wins = json.loads(one.stdout)["points"][0]["metrics"]["win"]
    assert wins["low"] < 0.6 < wins["high"]


@pytest.mark.parametrize(
    ("fault", "parts"),
    [
        ("crash", ["crashed (exit status: 3)", "it printed: half a li"]),
        ("hang", ["did not answer within 2 s", "--timeout", "it printed: nothing"]),
        ("chatter", ["no answer", "stderr", "it printed: Loading \\u{1b}[31mlevel"]),
        ("few", [" for ", "give one for each seed", 'it printed: {"results":']),
        ('{"win": NaN, "turns": 1}', ["NaN", '"win": NaN']),
        ('{"win": 1, "turns": -Infinity}', ["an infinity"]),
        ('{"win": 1.5, "turns": 1}', ["for the seed ", "`win` = 1.5, but a share is from 0 to 1"]),
        ('{"win": "yes", "turns": 1}', ["no number"]),
        ('{"win": 1, "turns": 1e300}', ["larger unit"]),
        ('{"wins": 1, "turns": 1}', ["no `win`", "spell `wins`"]),
    ],
)
def test_a_fault_names_the_request_and_keeps_the_progress(command_line, fault, parts):
    flags = [*SWEEP, "--battles", "5000", "--threads", "1", "--state", "state"]
    failed = command_line(*flags, *raid(fault, 7000), "--timeout", "2" if fault == "hang" else "100")
    assert failed.returncode == 2
    for part in [*parts, 'request: {"parameters":{"boss.hp":', "saved in state"]:
        assert part in failed.stderr
    assert survivors() == []
    battles_played()
    assert command_line(*flags, *raid()).returncode == 0
    assert battles_played() < 6000


def test_an_answer_that_is_printed_twice_is_not_taken_for_the_next(command_line):
    assert command_line(*SWEEP, *raid("twice")).returncode == 2


@pytest.mark.parametrize(
    ("command", "part"),
    [
        ("no-such-program --fast", "cannot start the simulator `no-such-program`"),
        ("", "the command is empty"),
        ("python3 'boss.py", "a quote is never closed"),
        ("true", "ended before it had answered"),
        ("yes", "no answer"),
        ("cat", "no table `metrics`"),
        ("""echo '{"parameters": {}, "metrics": {"win": "rate"}}'""", 'write "share"'),
        ("""echo '{"parameters": {"boss": {"hp": 1}}, "metrics": {"win": "share"}}'""", "such as `boss.hp`"),
        ("""printf '{\\n"parameters": {}\\n}\\n'""", "on one line"),
    ],
)
def test_check_explains_a_program_that_is_no_simulator(command_line, command, part):
    checked = command_line("check", "--simulator", command)
    assert checked.returncode == 2
    assert part in checked.stderr


@pytest.mark.parametrize("command", [["check"], [*SWEEP, "--threads", "2"]])
@pytest.mark.parametrize(
    ("fault", "warning"),
    [("seedless", "may ignore its seed"), ("unseeded", "different results"), ("by_process", "different results")],
)
def test_a_misused_seed_is_warned_of(command_line, command, fault, warning):
    ran = command_line(*command, *raid(fault))
    assert ran.returncode == 0
    assert warning in ran.stderr


@pytest.mark.parametrize("after", [0, 600])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_command(ending, after):
    with start(*SWEEP, "--battles", "100000", *raid("hang", after)) as running:
        wait_until(Path("hanging").exists)
        running.send_signal(ending)
        printed = running.communicate(timeout=120)[0]
    if ending == signal.SIGINT:
        assert (running.returncode, json.loads(printed)["partial"]) == (130, True)
    wait_until(lambda: survivors() == [])


def test_a_killed_run_resumes_and_a_new_version_starts_again(command_line, monkeypatch):
    flags = [*SWEEP, "--battles", "10000", "--state", "state"]
    with start(*flags, *raid("slow"), "--threads", "1") as running:
        wait_until(lambda: Path("state").exists() and Path("state").read_text().count("\n") > 8)
        running.kill()
    wait_until(lambda: survivors() == [])
    battles_played()
    resumed = json.loads(command_line(*flags, *raid()).stdout)
    assert battles_played() < 20_000
    monkeypatch.setenv("RAID_VERSION", "2")
    assert json.loads(command_line(*flags, *raid()).stdout)["points"] == resumed["points"]
    assert battles_played() >= 20_000


@pytest.mark.parametrize("line", ["boss.hp = 310", '"boss.hp" = 310', "Boss = { HP = 310 }"])
def test_a_file_gives_parameters_and_keeps_its_comments_when_tuned(command_line, line):
    text = f'[parameters]\n{line}  # From the playtest.\n\n[[expect]]\nmetric = "win"\nwithin = [0.63, 1]\n'
    Path("raid.toml").write_text(text)
    assert command_line("test", "raid.toml", *raid()).returncode == 1
    assert "boss.hp: 300 -> 310" in command_line("compare", "raid.toml", *raid()).stdout
    tuned = command_line("tune", "raid.toml", "--vary", "boss.hp=50..350:100", "--out", "raid.toml", *raid())
    assert (tuned.returncode, tuned.stderr) == (0, "")
    assert Path("raid.toml").read_text() == text.replace("310", "150")


def test_a_wrong_parameter_is_found_on_its_line(command_line):
    Path("raid.toml").write_text("[parameters]\nboss.rage = 2\nboss.hp = 1.5\nboss.rge = 1\n")
    errors = command_line("check", "raid.toml", *raid()).stderr
    assert "raid.toml:3" in errors
    assert "raid.toml:4" in errors
    assert "did you mean `boss.rage`" in errors
