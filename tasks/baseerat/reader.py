"""Reads a user's Baseerat task file."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from osblind_gym.errors import TaskFileError
from osblind_gym.tasks.baseerat.form import Form
from osblind_gym.userfiles import read_json

MAX_TASKS = 20_000


def read_forms(path: Path) -> list[Form]:
    data = read_json(path)
    if not isinstance(data, list) or not data:
        raise TaskFileError(f"{path}: expected a JSON list with at least one task.")
    if len(data) > MAX_TASKS:
        raise TaskFileError(f"{path}: more than the limit of {MAX_TASKS} tasks.")
    forms: dict[str, Form] = {}
    for number, entry in enumerate(data, 1):
        form = _form(entry, f"{path}, task {number}")
        if form.task_id in forms:
            raise TaskFileError(f"{path}, task {number}: the id {form.task_id!r} is used twice.")
        forms[form.task_id] = form
    return list(forms.values())


def _form(entry: Any, place: str) -> Form:
    try:
        return Form.model_validate(entry)
    except ValidationError as error:
        if isinstance(entry, dict) and "task_id" in entry:
            place += f" ({str(entry['task_id'])[:60]!r})"
        problem = error.errors()[0]
        parts = (f"item {part + 1}" if isinstance(part, int) else part for part in problem["loc"])
        cause = problem["msg"].removeprefix("Value error, ")
        raise TaskFileError(f"{', '.join([place, *parts])}: {cause}.") from None
