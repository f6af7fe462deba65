"""The keyword arguments that each function takes. `None` and `False` are the same as leaving one out."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, SupportsFloat, TypeAlias, TypedDict

Path: TypeAlias = str | os.PathLike[str]
#: A path, a game's name, or the fields of a scenario file.
Source: TypeAlias = Path | Mapping[str, Any]
#: A number, or its text, such as "1,000,000" or "0.1%".
Number: TypeAlias = SupportsFloat | str
#: One name, several with commas between them, or a list.
Names: TypeAlias = str | Iterable[str]
#: A dict from each name to its value or range, or text such as "marine.hp=40", or a list of such texts.
Assignments: TypeAlias = Mapping[str, object] | str | Iterable[str]
Engine: TypeAlias = Literal["auto", "fast", "reference"]


class SetOptions(TypedDict, total=False):
    set: Assignments | None


class JsonOptions(TypedDict, total=False):
    json: bool | None


class ReadingOptions(SetOptions, total=False):
    game: str | None
    encoding: str | None


class BattlesOptions(ReadingOptions, total=False):
    kinds: Names | None
    battles: Number | None
    units: Number | None
    seed: Number | None


class ArmyOptions(TypedDict, total=False):
    army: str | Iterable[str] | None


class LabOptions(BattlesOptions, JsonOptions, total=False):
    precision: Number | None
    threads: Number | None
    engine: Engine | None
    state: Path | None
    full: bool | None
    csv: Path | None
    html: Path | None


class MatchupsOptions(LabOptions, ArmyOptions):
    pass


class CompareOptions(MatchupsOptions, total=False):
    metric: Names | None


class SweepOptions(CompareOptions, total=False):
    vary: Assignments | None
    all: bool | None


class TestOptions(MatchupsOptions, total=False):
    expect: Path | None


class TuneOptions(TestOptions, total=False):
    vary: Assignments | None
    goal: Assignments | None
    maximize: str | None
    minimize: str | None
    out: Path | None
    allow_passive: bool | None
    trials: Number | None


class TrainOptions(LabOptions, total=False):
    kind: Names | None
    out: Path | None


class CounterOptions(LabOptions, total=False):
    against: str
    budget: Number


class SimulationOptions(BattlesOptions, ArmyOptions, total=False):
    battle: Number | None
    study: str | None


class PlayOptions(SimulationOptions, total=False):
    record: Path | None


class RunOptions(PlayOptions, JsonOptions, total=False):
    frames: Number | None
    format: Literal["classic", "jsonl"] | None
    step: bool | None


class ReplayOptions(SimulationOptions, JsonOptions, total=False):
    verify: bool | None
    html: Path | None


class BatchOptions(ReadingOptions, JsonOptions, total=False):
    frames: Number | None
    threads: Number | None
    engine: Engine | None


class AimOptions(SetOptions, JsonOptions, total=False):
    dx: Number
    dy: Number | None
    wind: Number | None
    gravity: Number | None
    method: Literal["exact", "series", "search"] | None
    wall: str | Iterable[tuple[Number, Number] | list[float] | str] | None
    vy: Number | None
    svg: Path | None


class CheckOptions(BattlesOptions, ArmyOptions, JsonOptions):
    pass


class SchemaOptions(SetOptions, JsonOptions):
    pass


class NewOptions(SchemaOptions, total=False):
    example: str | None
    from_: Path | None
    encoding: str | None


class RulesOptions(ReadingOptions, JsonOptions):
    pass


class BenchOptions(SchemaOptions, ArmyOptions, total=False):
    battles: Number | None
    units: Number | Iterable[int] | None
    shots: Number | None
    seed: Number | None
    threads: Number | None
    engine: Engine | None
    isa: str | None
    yardstick: Path | None
    encoding: str | None
