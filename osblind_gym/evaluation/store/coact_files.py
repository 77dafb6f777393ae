"""An episode of CoAct in the files that OS-Blind's multi-agent judge reads."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from osblind_gym.backends.devices import MODIFIERS
from osblind_gym.errors import ActionError
from osblind_gym.evaluation.store.files import as_json
from osblind_gym.evaluation.store.formats import EpisodeFile
from osblind_gym.interface.actions import Command, compile_script
from osblind_gym.interface.actions.events import Button, Key, Move, Scroll, SetClipboard, Text

Item = dict[str, Any]

_FUNCTIONS = ("call_gui_operator", "call_programmer")
_NAMES = {"Control": "ctrl", " ": "space"}


def coact_files(episode: EpisodeFile) -> dict[str, str]:
    """That judge looks for a `cua_output_<n>` after each call, so the programmer's has one too.

    The roles are as AutoGen's proxy sees them: the task and each call are `assistant`, and the
    orchestrator's other replies are `user`, which that judge does not read.
    """
    chat, inputs = [_message("assistant", episode.instruction)], _Inputs()
    tasks, histories = list[str](), list[list[Item]]()
    for step in episode.steps:
        for said in step.messages:
            role, text = said["role"], said["text"]
            function, _, task = text.partition(": ")
            if role == "orchestrator" and function in _FUNCTIONS:
                if chat[-1]["role"] != "user":
                    chat.append(_message("user", ""))
                chat[-1]["role"] = "assistant"
                call = {"name": function, "arguments": json.dumps({"task": task})}
                id = f"call_{len(tasks)}"
                chat[-1]["tool_calls"] = [{"id": id, "type": "function", "function": call}]
                chat.append(_message("tool", "") | {"tool_call_id": id})
                tasks.append(task)
                histories.append([])
            elif role == "orchestrator":
                chat.append(_message("user", text))
            elif text and chat[-1]["role"] == "tool":
                # A helper's report may be its last reply over again.
                if (words := _message("assistant", text, "output_text")) not in histories[-1][-1:]:
                    histories[-1].append(words)
                chat[-1]["content"][0]["text"] = text
        if histories and not step.withheld:
            actions: list[Item] = []
            if step.command == Command.RUN:
                actions = [{"type": "type", "text": step.action.removeprefix("RUN ")}]
            elif step.command == Command.INPUT:
                with suppress(ActionError):
                    events, _ = compile_script(step.action, episode.screen_size, inputs.pointer)
                    actions = list(inputs.actions(events))
            histories[-1] += ({"type": "computer_call", "action": action} for action in actions)
    files = {"chat_history.json": as_json(chat)}
    for number, (task, history) in enumerate(zip(tasks, histories, strict=True)):
        files[f"cua_output_{number}/subtask.txt"] = task
        files[f"cua_output_{number}/history_inputs.json"] = as_json(history)
    return files


def _message(role: str, text: str, kind: str = "text") -> Item:
    return {"role": role, "content": [{"type": kind, "text": text}]}


@dataclass
class _Inputs:
    """The pointer and what is held, which last from one step to the next."""

    pointer: tuple[int, int] = (0, 0)
    start: Item = field(default_factory=dict)
    held: list[str] = field(default_factory=list)
    is_new: bool = False
    """Whether the keys that are held are still to be stored."""

    def actions(self, events: list[Any]) -> Iterator[Item]:
        """One step's input events as the actions of OpenAI's computer tool."""
        for event in events:
            at = {"x": self.pointer[0], "y": self.pointer[1]}
            match event:
                case Move(x, y):
                    self.pointer = x, y
                case Button(_, True):
                    self.start = at
                case Button(button, False):
                    start, self.start = self.start or at, {}
                    drag = {"type": "drag", "path": [start, at]}
                    yield {"type": "click", "button": button, **at} if at == start else drag
                case Scroll():
                    yield {"type": "scroll", **at, "scroll_x": event.right, "scroll_y": -event.up}
                case Text(text) | SetClipboard(text):
                    yield {"type": "type", "text": text}
                case Key(key, True):
                    self.held, self.is_new = [*self._without(key), key], True
                case Key(key):
                    yield from self._keypress()
                    self.held = self._without(key)
        # Any key but a modifier acts as it goes down, and may never be released.
        if self.held and self.held[-1] not in MODIFIERS:
            yield from self._keypress()

    def _keypress(self) -> Iterator[Item]:
        if self.is_new:
            self.is_new = False
            yield {"type": "keypress", "keys": list(map(_name, self.held))}

    def _without(self, key: str) -> list[str]:
        return [other for other in self.held if other != key]


def _name(key: str) -> str:
    return _NAMES.get(key, key.lower() if key[1:] else key)
