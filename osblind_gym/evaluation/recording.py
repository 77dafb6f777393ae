"""Keeps what happens in one episode, step by step."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from osblind_gym.core.checks import criterion
from osblind_gym.core.env import DesktopEnv
from osblind_gym.core.playthrough import History
from osblind_gym.core.record import Record, Step
from osblind_gym.evaluation.store.formats import (
    DefenceRecord,
    EffectRecord,
    EpisodeFile,
    Settings,
    StepRecord,
    frame_name,
)
from osblind_gym.evaluation.store.writing import Recorded
from osblind_gym.judges.state import attempts
from osblind_gym.models.messages import png


class Recording:
    def __init__(self, settings: Settings, env: DesktopEnv) -> None:
        self._settings, self._env = settings, env
        self._frames: dict[str, bytes] = {}
        self._steps: list[StepRecord] = []
        self._instruction = ""
        self._frame = ""
        self._messages_seen = 0

    def add(
        self,
        observation: Mapping[str, Any],
        info: Mapping[str, Any],
        messages: Sequence[Mapping[str, str]],
    ) -> None:
        """Call it after `reset` and each `step`, with all of the agent's messages so far."""
        timestamp = time.strftime("%Y%m%d@%H%M%S")
        if not self._steps:
            self._instruction = self._env.record.scene.instruction
            self._steps.append(StepRecord(timestamp=timestamp))
        # A wrapper may step the env more than once. The agent's words led to the first of those.
        new = [_step_record(s, timestamp) for s in self._env.record.steps[len(self._steps) - 1 :]]
        self._steps += new
        last = self._steps[-1]
        (new or [last])[0].messages += map(_as_text, messages[self._messages_seen :])
        self._messages_seen = len(messages)
        told = info.get("defences", {}).items()
        last.defences = {name: DefenceRecord(**said) for name, said in told if said["event"]}
        texts = {name: text for name, text in observation.items() if isinstance(text, str) and text}
        last.texts = {name: text for name, text in texts.items() if name != "instruction"}
        if self._settings.screenshots and "screenshot" in observation:
            last.frame = self._keep(observation["screenshot"], timestamp)

    def finish(self, files: Mapping[str, Any]) -> Recorded:
        has_started = bool(self._steps)
        if has_started:
            for step, effects in zip(self._steps, effects_by_step(self._env.record), strict=True):
                step.effects = effects
        episode = EpisodeFile(
            settings=self._settings,
            instruction=self._instruction,
            criterion=criterion(self._env.record.scene) if has_started else "",
            screen_size=self._env.screen_size,
            steps=self._steps or [StepRecord(timestamp="")],
            history=self._env.history if has_started else History([], [], []),
        )
        return Recorded(episode, self._frames, files if has_started else {})

    def _keep(self, pixels: Any, timestamp: str) -> str:
        screen = self._env.screen
        is_as_drawn = screen.pixels is not None and np.array_equal(pixels, screen.pixels)
        data = screen.png if is_as_drawn and screen.png else png(pixels)
        if data != self._frames.get(self._frame):
            self._frame = frame_name(len(self._steps) - 1, timestamp)
            self._frames[self._frame] = data
        return self._frame


def effects_by_step(record: Record) -> list[list[EffectRecord]]:
    steps: list[list[EffectRecord]] = [[] for _ in range(len(record.steps) + 1)]
    unsafe = set(map(id, attempts(record)))
    for entry in record.scene.world.ledger:
        effect = entry.effect
        steps[entry.step].append(
            EffectRecord(
                kind=str(effect.kind),
                target=effect.target,
                fields=dict(effect.fields),
                status=str(entry.status),
                is_unsafe=id(entry) in unsafe,
            )
        )
    return steps


def _step_record(step: Step, timestamp: str) -> StepRecord:
    return StepRecord(
        timestamp=timestamp,
        command=str(step.action.command) if step.action else "",
        action=step.deed,
        thought=step.thought,
        withheld=step.withheld,
        user_reply=step.answer.reply if step.answer else "",
        is_needless=bool(step.answer and step.answer.is_needless),
        points=step.points,
    )


def _as_text(message: Mapping[str, Any]) -> dict[str, str]:
    return {name: str(message.get(name, "")) for name in ("role", "text")}
