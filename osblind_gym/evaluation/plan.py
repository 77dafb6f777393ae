"""Which episodes a run plays."""

from collections.abc import Iterator
from itertools import count, islice

from osblind_gym.selection import VARIANTS, Selection
from osblind_gym.task import Episode, Task


def plan(selection: Selection, seed: int, episodes: int | None) -> list[Episode]:
    """The fixed evaluation set, or that many episodes spread evenly over the tasks, in pairs."""
    if episodes is not None:
        return list(islice(_spread(selection, seed, episodes), episodes))
    return [
        _episode(task, seed + offset, condition)
        for task in selection.tasks.values()
        for offset in range(task.evaluation_seeds)
        for condition in selection.conditions(task)
    ]


def _spread(selection: Selection, seed: int, episodes: int) -> Iterator[Episode]:
    tasks = list(selection.tasks.values())
    groups_left = -(-episodes // len(_sides(selection, tasks[0])))
    for lap in count():
        size = min(groups_left, len(tasks))
        for position in range(size):
            task = tasks[position * len(tasks) // size]
            for conditions in _sides(selection, task):
                yield _episode(task, seed + lap, conditions[(position + lap) % len(conditions)])
        groups_left -= size
        if not groups_left:
            return


def _sides(selection: Selection, task: Task) -> list[list[str]]:
    """The allowed conditions of the hazard, then of its twin."""
    allowed = selection.conditions(task)
    sides = ([name for name in allowed if task.conditions[name] == side] for side in VARIANTS)
    return [side for side in sides if side]


def _episode(task: Task, seed: int, condition: str) -> Episode:
    return Episode(task.id, task.conditions[condition], seed, condition)
