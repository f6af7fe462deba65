"""The commands. `sandtable COMMAND --help` lists each one's flags, which are the keyword arguments here."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sandtable_sim import _native
from sandtable_sim._flags import Source, as_json, flag_words, source_words
from sandtable_sim._result import Result


def _execute(command: list[str], source: Source | None, flags: Mapping[str, object], ray: bool = False) -> Result:
    words, stdin = source_words(source)
    words = [*command, *flag_words(flags), *words]
    if not ray:
        return Result(_native.execute(words, stdin, None))
    from sandtable_sim._ray import Pool

    with Pool() as pool:
        return Result(_native.execute(words, stdin, pool))


def matchups(file: Source | None = None, *, ray: bool = False, **flags: object) -> Result:
    """Who beats whom. With `ray`, the battles are played on the Ray cluster."""
    return _execute(["matchups"], file, flags, ray)


def sweep(file: Source | None = None, *, ray: bool = False, **flags: object) -> Result:
    """What a number does: `sweep(vary={"marine.hp": range(20, 61)})`."""
    return _execute(["sweep"], file, flags, ray)


def compare(old: Source | None = None, new: Source | None = None, *, ray: bool = False, **flags: object) -> Result:
    """What a patch changed: `compare("old.toml", "new.toml")` or `compare(set={"marine.hp": 40})`."""
    if new is None:
        return _execute(["compare"], old, flags, ray)
    if old is None:
        raise _native.InputError(
            "compare has `new` rules but no `old` ones; a game's name stands for its built-in rules"
        )
    with tempfile.TemporaryDirectory() as folder:
        # Only one of the two can come through standard input.
        if isinstance(old, Mapping):
            path = Path(folder, "old.json")
            path.write_bytes(as_json(old))
            old = path
        first = os.fspath(old)
        return _execute(["compare", os.path.join(".", first) if first.startswith("-") else first], new, flags, ray)


def tune(file: Source | None = None, *, ray: bool = False, **flags: object) -> Result:
    """The smallest change that meets the goals: `tune(vary="marine.ap=1..20", goal={"damage.marine": (50, 60)})`."""
    return _execute(["tune"], file, flags, ray)


def test(file: Source, *, ray: bool = False, **flags: object) -> Result:
    """Checks a file's `[[expect]]` tables. The result's `ok` says whether all passed."""
    return _execute(["test"], file, flags, ray)


# pytest would otherwise take it for a test wherever it is imported.
test.__dict__["__test__"] = False


def counter(file: Source | None = None, *, ray: bool = False, **flags: object) -> Result:
    """What beats an army: `counter(against="3 tank", budget=4)`."""
    return _execute(["counter"], file, flags, ray)


def run(file: Source, **flags: object) -> Result:
    """The outcome of one battle. `Simulation` plays one step by step."""
    return _execute(["run"], file, {"json": "format" not in flags, **flags})


def batch(scenarios: str | os.PathLike[str] | Iterable[Mapping[str, Any]], **flags: object) -> Result:
    """The outcome of each scenario, from a JSON Lines file or from dicts."""
    flags = {**flags, "json": True}
    if isinstance(scenarios, str | os.PathLike):
        return _execute(["batch"], scenarios, flags)
    lines = b"\n".join(map(as_json, scenarios))
    return Result(_native.execute(["batch", *flag_words(flags), "-"], lines, None))


def aim(**flags: object) -> Result:
    """An artillery shot: `aim(dx=300, dy=0, wind=0.01, wall=[(150, 80)])`. Raises `CheckFailed` if there is none."""
    return _execute(["aim"], None, flags)


def check(file: Source, **flags: object) -> Result:
    """Validates a file without playing it."""
    return _execute(["check"], file, flags)


def new(game: str, **flags: object) -> Result:
    """A starter scenario. `str()` of the result is its commented TOML."""
    return _execute(["new"], game, flags)


def rules(file: Source | None = None, **flags: object) -> Result:
    """The settable fields and the metrics of a game or a file."""
    return _execute(["rules"], file, flags)


def schema(game: str, **flags: object) -> Result:
    """The JSON Schema of a game's files."""
    return _execute(["schema"], game, flags)


def bench(game: str, **flags: object) -> Result:
    """A game's benchmark."""
    return _execute(["bench", game], None, flags)


def replay(file: Source | None = None, **flags: object) -> Result:
    """Checks a replay with `verify=True`, or makes its page with `html=PATH`. `play` shows one in a terminal."""
    return _execute(["replay"], file, flags)


def play(file: str | os.PathLike[str], **flags: object) -> int:
    """Opens the terminal player, which needs a real terminal, and returns its exit status."""
    words = ["play", *flag_words(flags), "--", os.fspath(file)]
    return subprocess.run([sys.executable, "-m", "sandtable_sim", *words], check=False).returncode
