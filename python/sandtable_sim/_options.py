"""The keyword arguments that each function takes. `None` and `False` are the same as leaving one out."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, Protocol, SupportsFloat, TypeAlias, TypedDict


class DataFrame(Protocol):
    """One of pandas or of Polars."""

    @property
    def columns(self) -> Any: ...


Path: TypeAlias = str | os.PathLike[str]
#: A path, a game's name, the fields of a scenario file, or a sheet.
Source: TypeAlias = Path | Mapping[str, Any] | DataFrame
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


class FunctionOptions(TypedDict, total=False):
    """What a simulator that is a function cannot say of itself. These are no flags of the command."""

    parameters: Mapping[str, Any] | None
    metrics: Mapping[str, str] | None
    version: str | int | None


class SimulatorOptions(FunctionOptions, total=False):
    simulator: Callable[..., Any] | Path | Iterable[Path] | None
    timeout: Number | None


class MatchupsOptions(LabOptions, ArmyOptions, total=False):
    results: Path | DataFrame | None
    columns: Names | None


class CompareOptions(LabOptions, ArmyOptions, SimulatorOptions, total=False):
    metric: Names | None


class SweepOptions(CompareOptions, total=False):
    vary: Assignments | None
    all: bool | None


class TestOptions(LabOptions, ArmyOptions, SimulatorOptions, total=False):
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


class CheckOptions(BattlesOptions, ArmyOptions, JsonOptions, SimulatorOptions):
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
