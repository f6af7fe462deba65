"""The commands. Each flag that `sandtable COMMAND --help` lists is a keyword argument here."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Unpack

from sandtable_sim import _native, _options
from sandtable_sim._json import as_json
from sandtable_sim._keywords import Keywords, as_flag, as_text
from sandtable_sim._options import Path, Source
from sandtable_sim._result import Result
from sandtable_sim._sources import as_source


def _ask(command: Callable[..., _native.Output], keywords: Keywords, ray: bool, *files: Source | None) -> Result:
    sources = [as_source(file) for file in files]
    if keywords.function is not None:
        with keywords.function.playing(ray):
            return Result(command(*sources, keywords, None))
    if not ray:
        return Result(command(*sources, keywords, None))
    if "simulator" in keywords.values:
        raise _native.InputError("a command runs on this machine alone; for Ray, give a function as the `simulator`")
    from sandtable_sim._ray import Pool

    with Pool() as pool:
        return Result(command(*sources, keywords, pool))


def _need_rules(command: str, file: Source | None, options: Mapping[str, object]) -> None:
    if file is None and options.get("simulator") is None:
        raise _native.InputError(f"{command} needs a `file` or a `simulator`")


def matchups(file: Source | None = None, *, ray: bool = False, **options: Unpack[_options.MatchupsOptions]) -> Result:
    """Who beats whom. With `ray`, the battles are played on the Ray cluster. With `results`, none is played."""
    keywords = Keywords("matchups", _options.MatchupsOptions, options, file)
    if isinstance(keywords.results, Mapping):
        raise _native.InputError("`results` takes a path or a DataFrame; make one with pandas.DataFrame(results)")
    results = as_source(keywords.results)
    if results is None and "columns" in keywords.values:
        raise _native.InputError("`columns` names the columns of `results`, and none are given")
    if results is None:
        return _ask(_native.matchups, keywords, ray, file)
    if file is not None or ray:
        raise _native.InputError("with `results` no battle is played, so it goes with neither a `file` nor `ray`")
    return Result(_native.recorded(results, keywords))


def sweep(file: Source | None = None, *, ray: bool = False, **options: Unpack[_options.SweepOptions]) -> Result:
    """What a number does: `sweep(vary={"marine.hp": range(20, 61)})`."""
    keywords = Keywords("sweep", _options.SweepOptions, options, file)
    return _ask(_native.sweep, keywords, ray, file)


def compare(
    old: Source | None = None,
    new: Source | None = None,
    *,
    ray: bool = False,
    **options: Unpack[_options.CompareOptions],
) -> Result:
    """What a patch changed: `compare("old.toml", "new.toml")` or `compare(set={"marine.hp": 40})`."""
    if old is None and new is not None:
        raise _native.InputError(
            "compare has `new` rules but no `old` ones; a game's name stands for its built-in rules"
        )
    keywords = Keywords("compare", _options.CompareOptions, options, old, new)
    return _ask(_native.compare, keywords, ray, old, new)


def tune(file: Source | None = None, *, ray: bool = False, **options: Unpack[_options.TuneOptions]) -> Result:
    """The smallest change that meets the goals: `tune(vary="marine.ap=1..20", goal={"damage.marine": (50, 60)})`."""
    keywords = Keywords("tune", _options.TuneOptions, options, file)
    return _ask(_native.tune, keywords, ray, file)


def train(file: Source | None = None, *, ray: bool = False, **options: Unpack[_options.TrainOptions]) -> Result:
    """What each kind should do differently: `train(kind="marine")`."""
    keywords = Keywords("train", _options.TrainOptions, options, file)
    return _ask(_native.train, keywords, ray, file)


def test(file: Source | None = None, *, ray: bool = False, **options: Unpack[_options.TestOptions]) -> Result:
    """Checks a file's `[[expect]]` tables. The result's `ok` says whether all passed."""
    _need_rules("test", file, options)
    keywords = Keywords("test", _options.TestOptions, options, file)
    return _ask(_native.test, keywords, ray, file)


# pytest would otherwise take it for a test wherever it is imported.
test.__dict__["__test__"] = False


def counter(file: Source | None = None, *, ray: bool = False, **options: Unpack[_options.CounterOptions]) -> Result:
    """What beats an army: `counter(against="3 tank", budget=4)`."""
    keywords = Keywords("counter", _options.CounterOptions, options, file)
    return _ask(_native.counter, keywords, ray, file)


def run(file: Source, **options: Unpack[_options.RunOptions]) -> Result:
    """The outcome of one battle, or with `format` its frames. `Simulation` plays one step by step."""
    keywords = Keywords("run", _options.RunOptions, {"json": "format" not in options, **options}, file)
    return Result(_native.run(as_source(file), keywords))


def batch(scenarios: Path | Iterable[Mapping[str, Any]], **options: Unpack[_options.BatchOptions]) -> Result:
    """The outcome of each scenario, from a JSON Lines file or from dicts."""
    keywords = Keywords("batch", _options.BatchOptions, options)
    if isinstance(scenarios, str | os.PathLike):
        return Result(_native.batch(os.fspath(scenarios), keywords))
    return Result(_native.batch(b"\n".join(map(as_json, scenarios)), keywords))


def aim(**options: Unpack[_options.AimOptions]) -> Result:
    """An artillery shot: `aim(dx=300, dy=0, wind=0.01, wall=[(150, 80)])`. Raises `CheckFailed` if there is none."""
    return Result(_native.aim(Keywords("aim", _options.AimOptions, options)))


def check(file: Source | None = None, **options: Unpack[_options.CheckOptions]) -> Result:
    """Validates a file without playing it, or tries out a `simulator`."""
    _need_rules("check", file, options)
    keywords = Keywords("check", _options.CheckOptions, options, file)
    return _ask(lambda file, keywords, _: _native.check(file, keywords), keywords, False, file)


def new(game: str, **options: Unpack[_options.NewOptions]) -> Result:
    """A starter scenario, or with `from_` the model that is guessed for a sheet. `str()` of the result is its TOML."""
    return Result(_native.new(game, Keywords("new", _options.NewOptions, options, game)))


def rules(file: Source | None = None, **options: Unpack[_options.RulesOptions]) -> Result:
    """The settable fields and the metrics of a game or a file."""
    return Result(_native.rules(as_source(file), Keywords("rules", _options.RulesOptions, options, file)))


def schema(game: str, **options: Unpack[_options.SchemaOptions]) -> Result:
    """The JSON Schema of a game's files."""
    return Result(_native.schema(game, Keywords("schema", _options.SchemaOptions, options, game)))


def bench(game: str, **options: Unpack[_options.BenchOptions]) -> Result:
    """A game's benchmark."""
    return Result(_native.bench(game, Keywords("bench", _options.BenchOptions, options, game)))


def replay(file: Source | None = None, **options: Unpack[_options.ReplayOptions]) -> Result:
    """Checks a replay with `verify=True`, or makes its page with `html=PATH`. `play` shows one in a terminal."""
    return Result(_native.replay(as_source(file), Keywords("replay", _options.ReplayOptions, options, file)))


def play(file: Path, **options: Unpack[_options.PlayOptions]) -> int:
    """Opens the terminal player, which needs a real terminal, and returns its exit status."""
    # The player takes over the terminal and Ctrl-C, so it is the command itself, in a process of its own.
    values = Keywords("play", _options.PlayOptions, options).values
    lists = {name: value if isinstance(value, list) else [value] for name, value in values.items()}
    flags = [f"{as_flag(name)}={as_text(item)}" for name, items in lists.items() for item in items]
    command = [sys.executable, "-m", "sandtable_sim", "play", *flags, "--", os.fspath(file)]
    return subprocess.run(command, check=False).returncode
