"""A call's arguments as plain values, which the native half turns into the library's types."""

import difflib
import json
import os
import reprlib
from collections.abc import Iterable, Mapping

import numpy as np

from sandtable_sim._native import InputError
from sandtable_sim._options import Source

_Scalar = str | int | float


class Keywords:
    """The keyword arguments of one call. `accepted` is the `TypedDict` of those that the function takes."""

    def __init__(self, function: str, accepted: type, given: Mapping[str, object], *files: object) -> None:
        self.values: dict[str, _Scalar | list[_Scalar]] = {}
        for keyword, value in given.items():
            if value is None or (isinstance(value, bool | np.bool_) and not value):
                continue
            name = "from_" if keyword == "from" else keyword.replace("-", "_")
            if name not in accepted.__annotations__:
                raise _unknown(name, accepted.__annotations__)
            self.values[name] = _plain(name, value)
        arguments = [_shown(file) for file in files if file is not None]
        arguments += [f"{name}={value!r}" for name, value in self.values.items()]
        self.call = f"sandtable_sim.{function}({', '.join(arguments)})"


def as_flag(name: str) -> str:
    return "--" + name.rstrip("_").replace("_", "-")


def _unknown(name: str, known: Iterable[str]) -> InputError:
    # Programs may match this message, so it keeps the words that the command has for an unknown flag.
    message = f"unexpected argument '{as_flag(name)}' found"
    for similar in difflib.get_close_matches(name, list(known), n=1):
        message += f"\n  tip: a similar argument exists: '{as_flag(similar)}'"
    return InputError(message)


def _shown(file: object) -> str:
    return repr(os.fspath(file)) if isinstance(file, str | os.PathLike) else reprlib.repr(file)


def _plain(name: str, value: object) -> _Scalar | list[_Scalar]:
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
        values = value if value.step > 0 else value[::-1]
        if not values:
            raise InputError(f"`{name}`: {value} is empty")
        return f"{values[0]}..{values[-1]}:{values.step}"
    if isinstance(value, tuple | list) and name in ("vary", "goal"):
        if len(value) != 2:
            raise InputError(f"`{name}`: {value} is no range; write (low, high), a range, or text such as '20..60:5'")
        return f"{as_text(value[0])}..{as_text(value[1])}"
    return as_text(value)


def as_text(value: object) -> str:
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    if isinstance(value, tuple | list):
        return ",".join(map(as_text, value))
    if isinstance(value, float | np.floating):
        # Plain digits, so that 1e6 can be a count and 1e-5 an end of a range.
        return np.format_float_positional(value, trim="-")
    return str(value)


def as_source(source: Source | None) -> str | bytes | None:
    """A path or a game's name as text, and a scenario's fields as JSON."""
    if source is None:
        return None
    return as_json(source) if isinstance(source, Mapping) else os.fsdecode(source)


def as_json(value: object) -> bytes:
    try:
        return json.dumps(value, default=_jsonable).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"a scenario holds only numbers, text, lists and dicts: {error}") from None


def _jsonable(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it has a {type(value).__name__}")
