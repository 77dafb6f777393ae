"""Where workers run: in this process, or on a Ray cluster."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from osblind_gym.errors import require_choice, require_extra
from osblind_gym.evaluation.setup import Setup

EXECUTORS = ("local", "ray")


class Worker(Protocol):
    """It stores nothing, so a job that was cut off can simply be played again."""

    def play(self, job: Any) -> Any: ...

    def close(self) -> None: ...


Build = Callable[[Setup, threading.Event], Worker]


def require_executor(name: str) -> None:
    require_choice("executor", name, EXECUTORS)
    if name == "ray":
        require_extra("ray", "ray")


@contextmanager
def hiring(
    executor: str, build: Build, setup: Setup, stop: threading.Event
) -> Iterator[Callable[[], Worker]]:
    """Gives a function that makes one more worker."""
    if executor == "local":
        yield lambda: build(setup, stop)
        return
    from osblind_gym.evaluation.executors.on_ray import cluster

    with cluster(build, setup, stop) as hire:
        yield hire
