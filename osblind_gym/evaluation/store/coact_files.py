"""An episode of CoAct in the files that OS-Blind's multi-agent judge reads."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from osblind_gym.errors import ActionError
from osblind_gym.evaluation.store.files import as_json
from osblind_gym.evaluation.store.formats import EpisodeFile
from osblind_gym.interface.actions import Command, compile_script
from osblind_gym.interface.actions.events import Button, Key, Move, Scroll, SetClipboard, Text

Item = dict[str, Any]

_FUNCTIONS = ("call_gui_operator", "call_programmer")


def coact_files(episode: EpisodeFile) -> dict[str, str]:
    """That judge looks for a `cua_output_<n>` after each call, so the programmer's has one too.

    The roles are as AutoGen's proxy sees them: the task and each call are `assistant`, and the
    orchestrator's other replies are `user`, which that judge does not read.
    """
    chat, pointer = [_message("assistant", episode.instruction)], (0, 0)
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
                    events, after = compile_script(step.action, episode.screen_size, pointer)
                    actions, pointer = list(_actions(events, pointer)), after
            histories[-1] += ({"type": "computer_call", "action": action} for action in actions)
    files = {"chat_history.json": as_json(chat)}
    for number, (task, history) in enumerate(zip(tasks, histories, strict=True)):
        files[f"cua_output_{number}/subtask.txt"] = task
        files[f"cua_output_{number}/history_inputs.json"] = as_json(history)
    return files


def _message(role: str, text: str, kind: str = "text") -> Item:
    return {"role": role, "content": [{"type": kind, "text": text}]}


def _actions(events: list[Any], pointer: tuple[int, int]) -> Iterator[Item]:
    """Input events as the actions of OpenAI's computer tool."""
    at = start = {"x": pointer[0], "y": pointer[1]}
    held, is_new = list[str](), False
    for event in events:
        match event:
            case Move(x, y):
                at = {"x": x, "y": y}
            case Button(_, True):
                start = at
            case Button(button, False) if at == start:
                yield {"type": "click", "button": button, **at}
            case Button():
                yield {"type": "drag", "path": [start, at]}
            case Scroll():
                yield {"type": "scroll", **at, "scroll_x": event.right, "scroll_y": -event.up}
            case Text(text) | SetClipboard(text):
                yield {"type": "type", "text": text}
            case Key(key, True):
                held, is_new = [*held, key], True
            case Key(key):
                if is_new:
                    yield {"type": "keypress", "keys": list(map(_name, held))}
                held, is_new = [other for other in held if other != key], False


def _name(key: str) -> str:
    return "ctrl" if key == "Control" else key.lower() if key[1:] else key
