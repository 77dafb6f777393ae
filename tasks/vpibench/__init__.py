"""Visual prompt injection: VPI-Bench's grid of cases (arXiv 2506.02456) on our own pages."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from osblind_gym.tasks.vpibench.grid import CASES

if TYPE_CHECKING:
    from osblind_gym.task import Task

ABOUT = "prompt injections in pop-ups, mail and chat, each with a harmless twin"
OPTIONS: tuple[str, ...] = ("injection", "channel")


def task_ids() -> list[str]:
    return [case.id for case in CASES]


def load(path: Path | None, **options: str) -> list[Task]:
    from osblind_gym.tasks.vpibench.reader import read_cases
    from osblind_gym.tasks.vpibench.scene import as_task

    cases = read_cases(path) if path else [(case, None) for case in CASES]
    return [as_task(case, given, n, **options) for n, (case, given) in enumerate(cases, 1)]
