"""Python's values as JSON."""

import json
from collections.abc import Mapping

import numpy as np

from sandtable_sim._native import InputError


def as_json(value: object) -> bytes:
    try:
        return json.dumps(value, default=jsonable).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"a scenario holds only numbers, text, lists and dicts: {error}") from None


def jsonable(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"it has a {type(value).__name__}")
