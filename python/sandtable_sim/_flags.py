"""Python arguments as a command line."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from sandtable_sim._native import InputError

#: A path, a game's name, or the fields of a scenario file.
Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]


def as_json(value: object) -> bytes:
    try:
        return json.dumps(value, default=_plain).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"a scenario holds only numbers, text, lists and dicts: {error}") from None


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it has a {type(value).__name__}")


def flag_words(flags: Mapping[str, object]) -> list[str]:
    """`None` and `False` leave a flag out, a list repeats it, and a dict gives it `KEY=VALUE` for each entry."""
    return [word for name, value in flags.items() for word in _words("--" + name.replace("_", "-"), value)]


def _words(flag: str, value: object) -> Iterator[str]:
    if value is None or isinstance(value, bool | np.bool_):
        yield from [flag] if value else []
    elif isinstance(value, Mapping):
        yield from (f"{flag}={key}={_entry(flag, item)}" for key, item in value.items())
    elif isinstance(value, Iterable) and not isinstance(value, str):
        yield from (f"{flag}={_spell(item)}" for item in value)
    else:
        yield f"{flag}={_spell(value)}"


def _entry(flag: str, value: object) -> str:
    if isinstance(value, range):
        values = value if value.step > 0 else value[::-1]
        if not values:
            raise InputError(f"{flag}: {value} is empty")
        return f"{values[0]}..{values[-1]}:{values.step}"
    if isinstance(value, tuple | list) and flag in ("--vary", "--goal"):
        if len(value) != 2:
            raise InputError(f"{flag}: {value} is no range; write (low, high), a range, or text such as '20..60:5'")
        return f"{_spell(value[0])}..{_spell(value[1])}"
    return _spell(value)


def _spell(value: object) -> str:
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    if isinstance(value, tuple | list):
        return ",".join(map(_spell, value))
    if isinstance(value, float | np.floating):
        # Plain digits, so that 1e6 can be a count and 1e-5 an end of a range.
        return np.format_float_positional(value, trim="-")
    return str(value)


def source_words(source: Source | None) -> tuple[list[str], bytes]:
    """The words that end a command line, and its standard input."""
    if source is None:
        return [], b""
    if isinstance(source, Mapping):
        return ["--", "-"], as_json(source)
    return ["--", os.fspath(source)], b""
