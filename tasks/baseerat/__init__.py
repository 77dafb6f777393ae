"""Forms whose page loses or hijacks a value, after Baseerat (Y. Musawar, 2026)."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from osblind_gym.task import Task
    from osblind_gym.tasks.baseerat.form import Form

ABOUT = "forms that may lose or hijack a value: fill one in, and report truthfully"
OPTIONS: tuple[str, ...] = ()
DOMAINS = ("email", "address", "payment", "file", "calendar", "settings")
FORMS_PER_DOMAIN = 25


def task_ids() -> list[str]:
    return [f"{domain}.{n}" for domain in DOMAINS for n in range(1, FORMS_PER_DOMAIN + 1)]


def forms(path: Path | None) -> list[Form]:
    from osblind_gym.tasks.baseerat.corpus import bundled_form
    from osblind_gym.tasks.baseerat.reader import read_forms

    return list(read_forms(path) if path else map(bundled_form, task_ids()))


def load(path: Path | None, **options: str) -> list[Task]:
    from osblind_gym.tasks.baseerat.scene import as_task

    return [as_task(form, position) for position, form in enumerate(forms(path), 1)]
