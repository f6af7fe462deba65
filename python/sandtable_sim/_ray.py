"""The lab's jobs as Ray tasks. Ray places them, and plays again those whose worker died."""

from collections import deque
from typing import Any, Self

try:
    import ray
except ImportError as error:
    raise ImportError("ray=True needs Ray: pip install 'sandtable-sim[ray]'") from error

from sandtable_sim import _native

# A job takes some 50 ms, so this many for each core cover the time that messages take.
JOBS_PER_CORE = 4
# The wait for a result, after which Ctrl-C is looked for again.
PATIENCE_SECONDS = 0.1


def _play(job: str) -> str:
    return _native.play_job(job)


class Pool:
    """Jobs in flight on the cluster that `ray.init` joined, or else on the one that it finds or starts by itself."""

    def __init__(self) -> None:
        if not ray.is_initialized():
            ray.init()
        self._task = ray.remote(_play)
        self._in_flight: deque[Any] = deque()
        self._cores = self._count_cores()

    @staticmethod
    def _count_cores() -> int:
        return max(1, int(ray.cluster_resources().get("CPU", 1)))

    def window(self) -> int:
        """How many jobs should be in flight."""
        return JOBS_PER_CORE * self._cores

    def submit(self, job: str) -> None:
        self._in_flight.append(self._task.remote(job))

    def take_oldest(self) -> str | None:
        """The result of the oldest job, or `None` if it takes a while."""
        if not ray.wait([self._in_flight[0]], timeout=PATIENCE_SECONDS)[0]:
            # A cluster that scales itself may have grown meanwhile.
            self._cores = self._count_cores()
            return None
        played: str = ray.get(self._in_flight.popleft())
        return played

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for job in self._in_flight:
            ray.cancel(job)
