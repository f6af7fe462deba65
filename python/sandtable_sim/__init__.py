"""sandtable's engines and balance lab. Each command is a function, and its flags are keyword arguments.

Importing the package registers its Gymnasium environments.
"""

from sandtable_sim import envs
from sandtable_sim._commands import (
    aim,
    batch,
    bench,
    check,
    compare,
    counter,
    matchups,
    new,
    play,
    replay,
    rules,
    run,
    schema,
    sweep,
    test,
    train,
    tune,
)
from sandtable_sim._keywords import values
from sandtable_sim._native import VERSION as __version__
from sandtable_sim._native import CheckFailed, InputError, SimulatorError
from sandtable_sim._result import Result
from sandtable_sim._simulation import Simulation

__all__ = [
    "CheckFailed",
    "InputError",
    "Result",
    "Simulation",
    "SimulatorError",
    "__version__",
    "aim",
    "batch",
    "bench",
    "check",
    "compare",
    "counter",
    "envs",
    "matchups",
    "new",
    "play",
    "replay",
    "rules",
    "run",
    "schema",
    "sweep",
    "test",
    "train",
    "tune",
    "values",
]
