"""The lab's jobs as Ray tasks. Ray places them, and plays again those whose worker died."""

from collections import deque
from collections.abc import Callable
from typing import Any, Self

try:
    import ray
except ImportError as error:
    raise ImportError("ray=True needs Ray: pip install 'sandtable-sim[ray]'") from error

from sandtable_sim import _native
from sandtable_sim._function import FunctionFailed, Player

# A job takes some 50 ms, so this many for each core cover the time that messages take.
JOBS_PER_CORE = 4
# A simulator's requests are sized by how long they take, so few may wait in a queue.
REQUESTS_PER_CORE = 2
# The wait for a result, after which Ctrl-C is looked for again.
PATIENCE_SECONDS = 0.1


def _play(job: str) -> str:
    return _native.play_job(job)


def _answer(player: Player, request: str) -> str:
    try:
        return player.answer(request)
    except FunctionFailed as error:
        # An exception's cause does not survive pickling, but its arguments do.
        raise FunctionFailed(str(error), error.__cause__) from error


def _count_cores() -> int:
    """Those of the cluster that `ray.init` joined, or else of the one that it finds or starts by itself."""
    if not ray.is_initialized():
        ray.init()
    return max(1, int(ray.cluster_resources().get("CPU", 1)))


class RemotePlayer:
    """Has the cluster answer a simulator's requests. Several threads ask at once."""

    def __init__(self, player: Player) -> None:
        self.requests = REQUESTS_PER_CORE * _count_cores()
        self._task = ray.remote(_answer)
        self._player = ray.put(player)

    def answer(self, request: str, is_wanted: Callable[[], bool] = lambda: True) -> str:
        task = self._task.remote(self._player, request)
        while not ray.wait([task], timeout=PATIENCE_SECONDS)[0]:
            if not is_wanted():
                ray.cancel(task, force=True)
        try:
            answer: str = ray.get(task)
        except FunctionFailed as error:
            # Ray's own text for it is a whole traceback.
            message, *raised = getattr(error, "cause", error).args
            raise FunctionFailed(message) from (raised[0] if raised else error)
        return answer


class Pool:
    """Jobs in flight on the cluster."""

    def __init__(self) -> None:
        self._cores = _count_cores()
        self._task = ray.remote(_play)
        self._in_flight: deque[Any] = deque()

    def window(self) -> int:
        """How many jobs should be in flight."""
        return JOBS_PER_CORE * self._cores

    def submit(self, job: str) -> None:
        self._in_flight.append(self._task.remote(job))

    def take_oldest(self) -> str | None:
        """The result of the oldest job, or `None` if it takes a while."""
        if not ray.wait([self._in_flight[0]], timeout=PATIENCE_SECONDS)[0]:
            # A cluster that scales itself may have grown meanwhile.
            self._cores = _count_cores()
            return None
        played: str = ray.get(self._in_flight.popleft())
        return played

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for job in self._in_flight:
            ray.cancel(job)
