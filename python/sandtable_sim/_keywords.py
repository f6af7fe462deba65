"""A call's arguments as plain values, which the native half turns into the library's types."""

import difflib
import os
import shlex
import sys
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sandtable_sim._function import Function
from sandtable_sim._native import InputError
from sandtable_sim._options import FunctionOptions
from sandtable_sim._sources import is_frame, shown

_Scalar = str | int | float


@dataclass(frozen=True)
class Values:
    """What `values` returns."""

    items: tuple[object, ...]


def values(items: Iterable[object]) -> Values:
    """Exactly these values of a field: `vary={"marine.hp": values([20, 40, 80])}`."""
    return Values(tuple(items))


class Keywords:
    """The keyword arguments of one call. `accepted` is the `TypedDict` of those that the function takes."""

    def __init__(self, function: str, accepted: type, given: Mapping[str, object], *files: object) -> None:
        self.values: dict[str, _Scalar | list[_Scalar]] = {}
        self.results: object = None
        described: dict[str, object] = {}
        simulator: object = None
        for keyword, value in given.items():
            if value is None or (isinstance(value, bool | np.bool_) and not value):
                continue
            name = "from_" if keyword == "from" else keyword.replace("-", "_")
            if name not in accepted.__annotations__:
                raise _unknown(name, accepted.__annotations__)
            if name in FunctionOptions.__annotations__:
                described[name] = value
            elif name == "results":
                self.results = value
            elif name == "simulator" and callable(value):
                simulator = value
            else:
                self.values[name] = _command(value) if name == "simulator" else _plain(name, value)
        self.function = _function(simulator, described)
        arguments = [shown(file) for file in files if file is not None]
        arguments += [] if self.results is None else [f"results={shown(self.results)}"]
        arguments += [] if self.function is None else [f"simulator={self.function.name}"]
        arguments += [f"{name}={value!r}" for name, value in (described | self.values).items()]
        self.call = f"sandtable_sim.{function}({', '.join(arguments)})"


def as_flag(name: str) -> str:
    return "--" + name.rstrip("_").replace("_", "-")


def _unknown(name: str, known: Iterable[str]) -> InputError:
    # Programs may match this message, so it keeps the words that the command has for an unknown flag.
    message = f"unexpected argument '{as_flag(name)}' found"
    for similar in difflib.get_close_matches(name, list(known), n=1):
        message += f"\n  tip: a similar argument exists: '{as_flag(similar)}'"
    return InputError(message)


def _function(simulator: Any, described: Mapping[str, object]) -> Function | None:
    if simulator is not None:
        return Function(simulator, described.get("parameters"), described.get("metrics"), described.get("version"))
    for name in described:
        tip = "; to choose what is measured, write `metric`" if name == "metrics" else ""
        raise InputError(f"`{name}` describes a `simulator` that is a function, and none is given{tip}")
    return None


def _command(command: Any) -> str:
    """A command line, from one, or from a path or a list of words."""
    if isinstance(command, str):
        return command
    return shlex.join(map(as_text, command if isinstance(command, Iterable) else [command]))


def _plain(name: str, value: object) -> _Scalar | list[_Scalar]:
    if is_frame(value):
        raise InputError(f"`{name}` takes no DataFrame")
    if isinstance(value, Mapping):
        return [f"{key}={_entry(name, item)}" for key, item in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_scalar(item) for item in value]
    return _scalar(value)


def _scalar(value: object) -> _Scalar:
    if isinstance(value, np.bool_ | np.integer):
        return value.item()
    return value if isinstance(value, int | float) else as_text(value)


def _entry(name: str, value: object) -> str:
    """A field's value, range or band, in the library's syntax."""
    if isinstance(value, range):
        rising = value if value.step > 0 else value[::-1]
        if not rising:
            raise InputError(f"`{name}`: {value} is empty")
        return f"{rising[0]}..{rising[-1]}:{rising.step}"
    if name == "vary" and (isinstance(value, Values) or np.ndim(value if hasattr(value, "__array__") else 0) > 0):
        return _listed(value.items if isinstance(value, Values) else np.asarray(value))
    if name == "vary" and isinstance(value, list) and any(map(_is_word, value)):
        return _listed(value)
    if isinstance(value, tuple | list) and name in ("vary", "goal"):
        if len(value) != 2:
            exact = f", or values({list(value)}) for exactly these" if name == "vary" else ""
            raise InputError(
                f"`{name}`: {value} is no range; write (low, high), a range, text such as '20..60:5'{exact}"
            )
        if isinstance(value, list) and name == "vary":
            advice = f"write {tuple(value)} if that is meant, or values({value}) for just these two"
            warn(f"warning: `vary`: {value} is taken for a range; {advice}")
        return f"{as_text(value[0])}..{as_text(value[1])}"
    return as_text(value)


def _is_word(value: object) -> bool:
    """Whether it is text or a flag, of which there is no range."""
    return isinstance(value, bool) or (isinstance(value, str) and value[:1].isalpha())


def _listed(items: Iterable[object]) -> str:
    # `np.arange` gives 0.30000000000000004 where 0.3 is meant.
    texts = [as_text(float(f"{item:.15g}") if isinstance(item, float) else item) for item in items]
    for text in texts:
        if "," in text or ".." in text or not text.strip():
            raise InputError(f"`vary`: a value cannot be empty, or hold `,` or `..`, as {text!r} does")
    return ",".join(texts)


def warn(message: str) -> None:
    """A warning that points at the user's own line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "sandtable_sim":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def as_text(value: object) -> str:
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    if isinstance(value, tuple | list):
        return ",".join(map(as_text, value))
    if isinstance(value, float | np.floating):
        # Plain digits, so that 1e6 can be a count and 1e-5 an end of a range.
        return np.format_float_positional(value, trim="-")
    return str(value)
