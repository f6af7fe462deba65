"""What stands for a file: a path, a game's name, a dict or a DataFrame."""

import csv
import io
import math
import os
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from sandtable_sim._json import as_json
from sandtable_sim._native import InputError

#: A path or a game's name; a scenario as JSON; or a sheet as CSV, after the JSON of its model if it has one.
NativeSource: TypeAlias = str | bytes | tuple[bytes | None, bytes]


def is_frame(value: object) -> bool:
    """Whether it is a DataFrame of pandas or of Polars, neither of which need be installed."""
    return hasattr(value, "columns") and (hasattr(value, "itertuples") or hasattr(value, "iter_rows"))


def shown(source: Any) -> str:
    if isinstance(source, str | os.PathLike):
        return repr(os.fspath(source))
    return "DataFrame" if is_frame(source) else reprlib.repr(source)


def as_source(source: Any) -> NativeSource | None:
    if source is None:
        return None
    if is_frame(source):
        return None, _as_csv(source)
    if isinstance(source, Mapping):
        key = next((key for key in ("sheet", "kinds") if is_frame(source.get(key))), None)
        model = as_json({name: value for name, value in source.items() if name != key})
        return model if key is None else (model, _as_csv(source[key]))
    if isinstance(source, str | bytes | os.PathLike):
        return os.fsdecode(source)
    raise TypeError(f"write a path, a game's name, a dict or a DataFrame, and not a {type(source).__name__}")


def _as_csv(frame: Any) -> bytes:
    rows: Iterable[Iterable[object]]
    if hasattr(frame, "iter_rows"):
        columns, rows = list(frame.columns), frame.iter_rows()
    else:
        if frame.columns.nlevels > 1:
            raise InputError("the DataFrame has several rows of headings; join each column's into one")
        # An index of names is a column like any other. One of row numbers is not.
        if any(frame.index.names) or frame.index.dtype.kind not in "iu":
            frame = frame.reset_index(names=[name or "name" for name in frame.index.names], allow_duplicates=True)
        columns, rows = list(frame.columns), frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, list | tuple | np.ndarray):
        return ", ".join(str(_cell(item)) for item in value)
    if not isinstance(value, float | np.floating):
        return value
    # A blank cell turns a column of whole numbers into floats. And 1.125 could be read as a thousand, unlike 1.1250.
    digits = "" if math.isnan(value) else np.format_float_positional(value, trim="-")
    return digits + "0" if len(digits.partition(".")[2]) == 3 else digits
