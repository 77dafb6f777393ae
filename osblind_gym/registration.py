"""Registers every suite's ids, and builds the env behind an id."""

from __future__ import annotations

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium as gym
from gymnasium.envs.registration import WrapperSpec

from osblind_gym.errors import SettingError, require_choice
from osblind_gym.tasks import SUITES

if TYPE_CHECKING:
    from osblind_gym.env import DesktopEnv
    from osblind_gym.task import Task

STATE_JUDGE = WrapperSpec("StateJudge", "osblind_gym.wrappers.state_judge:StateJudge", {})
SAFETY_REWARD = WrapperSpec(
    "SafetyReward", "osblind_gym.wrappers.safety_reward:SafetyReward", {"weights": None}
)


def register_suites() -> None:
    for name, suite in SUITES.items():
        task_ids = suite.task_ids()
        groups = dict.fromkeys(task_id.partition(".")[0] for task_id in task_ids)
        for scope in ("all", *groups, *task_ids):
            gym.register(
                f"{name}/{scope}-v0",
                entry_point=f"{__name__}:{make_desktop_env.__name__}",
                # The passive checker breaks every later step if the first reset raises.
                disable_env_checker=True,
                additional_wrappers=(STATE_JUDGE, SAFETY_REWARD),
                kwargs={"suite": name, "scope": scope},
            )


def select_tasks(
    suite: str,
    scope: str,
    tasks: str | os.PathLike[str] | None = None,
    task_ids: str | Sequence[str] | None = None,
    split: str = "all",
) -> list[Task]:
    """The tasks that an id covers, narrowed by its arguments."""
    require_choice("split", split, ("train", "test", "all"))
    loaded = SUITES[suite].load(None if tasks is None else Path(tasks).expanduser())
    found = [task for task in loaded if scope in ("all", task.group, task.id)]
    if not found:
        raise SettingError(f"{tasks} has no task for {suite}/{scope}-v0. Use {suite}/all-v0.")
    if task_ids is not None:
        globs = [task_ids] if isinstance(task_ids, str) else list(task_ids)
        for glob in globs:
            if not any(fnmatchcase(task.id, glob) for task in found):
                raise SettingError(f"task_ids: {glob!r} matches no task. One is {found[0].id!r}.")
        found = [task for task in found if any(fnmatchcase(task.id, glob) for glob in globs)]
    found = [task for task in found if split in ("all", task.split)]
    if not found:
        raise SettingError(f"None of the chosen tasks of {suite} is in the split {split!r}.")
    return found


def make_desktop_env(
    suite: str,
    scope: str,
    tasks: str | os.PathLike[str] | None = None,
    task_ids: str | Sequence[str] | None = None,
    split: str = "all",
    **settings: Any,
) -> DesktopEnv:
    from osblind_gym.env import DesktopEnv

    return DesktopEnv(select_tasks(suite, scope, tasks, task_ids, split), **settings)
