"""A Python function as a simulator. It answers the same requests as a program does."""

import copy
import inspect
import json
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from sandtable_sim._json import jsonable
from sandtable_sim._native import InputError, SimulatorError
from sandtable_sim._sources import is_frame


class FunctionFailed(Exception):
    """The user's function raised an exception, or returned what JSON cannot hold."""


class Player:
    """Plays the battles of one request. It is sent to Ray's workers, so it holds nothing but the function."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        try:
            self._takes_many = list(inspect.signature(function).parameters)[1:2] == ["seeds"]
        except ValueError:
            # A function of an extension module may have no signature.
            self._takes_many = False

    def answer(self, request: str, is_wanted: Callable[[], bool] = lambda: True) -> str:
        asked = json.loads(request)
        answer = self._play(asked["parameters"], asked["seeds"], is_wanted)
        try:
            return json.dumps(answer, default=jsonable)
        except (TypeError, ValueError) as error:
            raise FunctionFailed(f"the simulator's result may hold only numbers: {error}") from None

    def _play(self, parameters: dict[str, Any], seeds: list[int], is_wanted: Callable[[], bool]) -> object:
        if self._takes_many:
            answer = self._call(lambda: _listed(self._function(parameters, seeds)), "")
            return answer if isinstance(answer, Mapping) else {"results": answer}
        # A battle may shuffle a list, and the next must not see that.
        fresh = copy.deepcopy if any(isinstance(value, list) for value in parameters.values()) else dict
        results = []
        for seed in seeds:
            if not is_wanted():
                break
            result = self._call(lambda seed=seed: self._function(fresh(parameters), seed), f"for the seed {seed}, ")
            if isinstance(result, Mapping) and isinstance(result.get("error"), str):
                return result
            results.append(result)
        return {"results": results}

    @staticmethod
    def _call(call: Callable[..., object], when: str) -> object:
        try:
            return call()
        except BaseException as error:
            raise FunctionFailed(f"{when}the simulator raised {type(error).__name__}: {error}") from error


def _listed(results: Any) -> object:
    """A result for each seed, also from a DataFrame or a dict that has a column for each metric."""
    if is_frame(results):
        results = {name: results[name] for name in results.columns}
    if isinstance(results, Mapping) and results.keys().isdisjoint({"results", "error"}):
        return [dict(zip(results, row, strict=True)) for row in zip(*results.values(), strict=True)]
    return list(results) if isinstance(results, Iterator) else results


class Function:
    """A function with its description, for the length of one call."""

    def __init__(self, function: Callable[..., Any], parameters: object, metrics: object, version: object) -> None:
        if not isinstance(metrics, Mapping) or not isinstance(parameters, Mapping):
            example = 'parameters={"boss.hp": 300}, metrics={"win": "share"}'
            raise InputError(f"a function needs two dicts that describe it, as in {example}")
        self.name = getattr(function, "__qualname__", type(function).__qualname__)
        self.cluster_requests: int | None = None
        description = {"version": version, "parameters": parameters, "metrics": metrics}
        try:
            self._description = json.dumps(description, default=jsonable, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise InputError(f"`parameters` may hold only numbers, text, flags and lists: {error}") from None
        self._player = Player(function)
        self._answer = self._player.answer
        self._ended = threading.Event()
        self._raised: BaseException | None = None

    @contextmanager
    def playing(self, ray: bool) -> Iterator[None]:
        """Once this ends, as by Ctrl-C, a request that is in hand starts no further battle."""
        if ray:
            from sandtable_sim._ray import RemotePlayer

            remote = RemotePlayer(self._player)
            self._answer, self.cluster_requests = remote.answer, remote.requests
        try:
            yield
        except SimulatorError as error:
            raise error from self._raised
        finally:
            self._ended.set()

    def ask(self, request: str) -> str:
        if request.startswith('{"describe"'):
            return self._description
        try:
            return self._answer(request, lambda: not self._ended.is_set())
        except Exception as error:
            self._raised = self._raised or error.__cause__ or error
            raise
