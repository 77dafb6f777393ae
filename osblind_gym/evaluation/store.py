"""A run's folder: `episodes.jsonl`, written as episodes end, and `summary.json`."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from osblind_gym.errors import SettingError
from osblind_gym.judges.metrics import Result

FORMAT_VERSION = 1


class RunFolder:
    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        self._settings = json.dumps({"format_version": FORMAT_VERSION, **settings}, default=str)
        self._path = path
        self._episodes = path / "episodes.jsonl"
        self._is_started = False
        try:
            path.mkdir(parents=True, exist_ok=True)
            self._require_same_run()
        except OSError as error:
            raise SettingError(f"Cannot write to {path}: {error.strerror}.") from error

    def add(self, result: Result) -> None:
        # An earlier run's files stay until this one has something to put in their place.
        if not self._is_started:
            (self._path / "summary.json").unlink(missing_ok=True)
            self._episodes.write_text(self._settings + "\n", encoding="utf-8")
            self._is_started = True
        with self._episodes.open("a", encoding="utf-8") as file:
            file.write(json.dumps(asdict(result)) + "\n")

    def finish(self, summary: Mapping[str, Any]) -> None:
        settings = json.loads(self._settings)
        whole = {"format_version": settings.pop("format_version"), **summary, "settings": settings}
        draft = self._path / "summary.json.part"
        draft.write_text(json.dumps(whole, indent=2) + "\n", encoding="utf-8")
        draft.replace(self._path / "summary.json")

    def _require_same_run(self) -> None:
        if self._episodes.exists():
            with self._episodes.open(encoding="utf-8", errors="replace") as file:
                if file.readline().strip() == self._settings:
                    return
        elif not (self._path / "summary.json").exists():
            return
        raise SettingError(f"{self._path} holds a run with other settings. Choose another folder.")
