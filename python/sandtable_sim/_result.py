"""What a command returns."""

import html
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from sandtable_sim import _native

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

Columns = dict[str, list[Any]]
#: A cell's text, its number if it has one, and whether that is a measurement.
Cell = tuple[str, float | None, bool]


class StoredOutput:
    """All that a native output can give, as plain values that can be pickled."""

    def __init__(self, output: "_native.Output | StoredOutput") -> None:
        self.ok: bool = output.ok
        self._json, self._text, self._html, self._tables = output.json(), output.text(), output.html(), output.tables()

    def json(self) -> str | None:
        return self._json

    def text(self) -> str:
        return self._text

    def html(self) -> str | None:
        return self._html

    def tables(self) -> list[tuple[str, list[str], list[list[Cell]]]]:
        return self._tables


class Result:
    """A command's answer. It prints as the command line's text, and a notebook shows it as the HTML report."""

    def __init__(self, output: _native.Output | StoredOutput) -> None:
        self._output = output

    def __reduce__(self) -> tuple[type[Self], tuple[StoredOutput]]:
        return type(self), (StoredOutput(self._output),)

    def __copy__(self) -> Self:
        return type(self)(self._output)

    def __deepcopy__(self, _: object) -> Self:
        """An output never changes, so two results can share it."""
        return self.__copy__()

    @property
    def ok(self) -> bool:
        """False where the command line exits with 1: a goal is not met, or an expectation does not hold."""
        return self._output.ok

    def to_dict(self) -> Any:
        """What `--json` prints. For `batch`, and `run` with `format="jsonl"`, that is a list."""
        text = self._output.json()
        if text is None:
            raise ValueError("this result is text alone: use str() on it")
        return json.loads(text)

    def __getitem__(self, key: str | int) -> Any:
        return self.to_dict()[key]

    def __iter__(self) -> Iterator[Any]:
        yield from self.to_dict()

    def to_html(self) -> str:
        """What `--html` writes, or the text in a `<pre>` for a command that has no page."""
        return self._output.html() or f"<pre>{html.escape(str(self))}</pre>"

    def to_pandas(self, table: str | None = None) -> "pd.DataFrame":
        """The figures that `--csv` writes, or one `table`: the key of a list in `to_dict()`, such as `"duels"` or
        `"royale.kinds"`, or the title of a table in the report."""
        import pandas as pd

        return pd.DataFrame(self._columns(table))

    def to_polars(self, table: str | None = None) -> "pl.DataFrame":
        """The same as `to_pandas`, for Polars."""
        import polars as pl

        return pl.DataFrame(self._columns(table), strict=False)

    def to_numpy(self, table: str | None = None) -> "np.ndarray[Any, np.dtype[np.void]]":
        """The same as `to_pandas`, as a structured array. A missing number is NaN."""
        columns = {name: _array(values) for name, values in self._columns(table).items()}
        rows = len(next(iter(columns.values()), ()))
        array = np.empty(rows, dtype=[(name, values.dtype) for name, values in columns.items()])
        for name, values in columns.items():
            array[name] = values
        return array

    def _columns(self, table: str | None) -> Columns:
        tables = {title: (columns, rows) for title, columns, rows in self._output.tables()}
        if (title := table or "sheet") in tables:
            return _table_columns(*tables[title])
        value = self.to_dict()
        if table is None:
            return _record_columns(value if isinstance(value, list) else [value])
        lists = dict(_record_lists(value))
        if table not in lists:
            raise KeyError(f"no table {table!r}; there are {[*lists, *tables]}")
        return _record_columns(lists[table])

    def __repr__(self) -> str:
        return self._output.text().rstrip("\n")

    def _repr_html_(self) -> str:
        page = self._output.html()
        if page is None:
            return self.to_html()
        # The frame keeps the page's styles and script away from the notebook's.
        frame = 'title="sandtable report" sandbox="allow-scripts" style="width:100%;height:44rem;border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(page)}"></iframe>'


def _table_columns(names: list[str], rows: list[list[Cell]]) -> Columns:
    columns: Columns = {}
    for index, name in enumerate(names):
        cells = [row[index] if index < len(row) else ("", None, False) for row in rows]
        columns[name or f"column_{index}"] = _typed(cells)
    return columns


def _typed(cells: list[Cell]) -> list[Any]:
    """A column of flags, of whole numbers, of numbers or of text."""
    numbers = [cell for cell in cells if cell[1] is not None]
    if not numbers:
        are_flags = all(text in ("true", "false") for text, *_ in cells)
        return [text == "true" if are_flags else text for text, *_ in cells]
    are_whole = all(
        not is_measured and text.replace(",", "") == f"{number:.0f}" for text, number, is_measured in numbers
    )
    return [round(number) if are_whole and number is not None else number for _, number, _ in cells]


def _record_lists(value: Any, prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    for key, item in value.items() if isinstance(value, dict) else ():
        if isinstance(item, list) and all(isinstance(record, dict) for record in item):
            yield prefix + key, item
        else:
            yield from _record_lists(item, f"{prefix}{key}.")


def _record_columns(records: list[dict[str, Any]]) -> Columns:
    flat = [dict(_flatten(record)) for record in records]
    names = dict.fromkeys(name for record in flat for name in record)
    return {name: [record.get(name) for record in flat] for name in names}


def _flatten(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _array(values: list[Any]) -> "np.ndarray[Any, np.dtype[Any]]":
    kinds = set(map(type, values))
    if kinds in ({str}, {int}, {bool}):
        return np.array(values)
    if kinds <= {int, float, type(None)}:
        return np.array(values, dtype=np.float64)
    return np.fromiter(values, dtype=object, count=len(values))
