"""The suites. Listing their ids imports no task, so that registration stays quick."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from osblind_gym.tasks import baseerat, osblind_sim

if TYPE_CHECKING:
    from osblind_gym.task import Task


class Suite(Protocol):
    ABOUT: str

    def task_ids(self) -> list[str]:
        """The bundled tasks, each as `group.name`."""

    def load(self, path: Path | None) -> list[Task]:
        """The bundled tasks, or those in the user's own file."""


SUITES: dict[str, Suite] = {"OSBlindSim": osblind_sim, "Baseerat": baseerat}
