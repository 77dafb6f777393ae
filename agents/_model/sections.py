"""Replies in headed sections that end in pyautogui code: OpenCUA's, and EvoCUA's style S1."""

import ast
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from osblind_gym.agents._model import code
from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.agents._model.frames import Frame
from osblind_gym.agents._model.notes import notes
from osblind_gym.agents._model.turns import Turn, UnparsableError, ending, finished
from osblind_gym.models.messages import Message, assistant, image, system, user
from osblind_gym.models.model import Model, Reply

STEPS_WITH_IMAGES = 2

_HEADING = re.compile(r"^#{1,3} *(Observation|Thought|Action|Code|Step)\b[^:\n]*:", re.MULTILINE)
_MISNAMED = {"write": ("text", "content"), "typewrite": ("text", "content")}
_POSITIONAL = {"press": "key|button", "hotkey": r"keys?\d*"}


def sections(text: str) -> dict[str, str]:
    _, *parts = _HEADING.split(text)
    bodies = (body.partition("```")[0].strip() for body in parts[1::2])
    return dict(zip(parts[::2], bodies, strict=True))


def parse(frame_for: Callable[[Any, Any], Frame], reply: Reply) -> Turn:
    found = sections(reply.text)
    thought = "\n".join(filter(None, map(found.get, ("Observation", "Thought", "Action"))))
    if not (blocks := code.fences(reply.text)):
        raise UnparsableError("It has no code.")
    module = code.parsed(blocks[-1][1])
    for name, call in code.calls_in(module, "computer"):
        if name == "terminate":
            ordered, named = code.arguments(call)
            status, answer = [*ordered, named.get("status")][0], str(named.get("answer") or "")
            if str(status).lower() == "success":
                return Turn(
                    thought, [finished(answer or found.get("Action", ""), thought)], reply.text
                )
            return Turn(thought, [ending("FAIL", answer or thought)], reply.text)
        if name == "wait":
            return Turn(thought, ["WAIT"], reply.text)
        if name == "triple_click":
            call.func = ast.Attribute(ast.Name("pyautogui"), "tripleClick")
    _repair(module)
    code.rescale(module, frame_for)
    return Turn(thought, [code.unparsed(module)], reply.text)


def play(
    agent: ModelAgent,
    model: Model,
    prompt: str,
    frame_for: Callable[[Any, Any], Frame],
    remembered: Sequence[str],
    **sampling: Any,
) -> Iterator[str]:
    """`remembered` are the sections that the history keeps."""
    entries: list[str] = []
    screens: deque[Message] = deque(maxlen=STEPS_WITH_IMAGES)
    while True:
        older, recent = (
            entries[: len(entries) - len(screens)],
            entries[len(entries) - len(screens) :],
        )
        messages = [system(prompt), *([assistant("".join(older))] if older else [])]
        for screen, entry in zip(screens, recent, strict=True):
            messages += [screen, assistant(entry)]
        shot = image(agent.pixels)
        request = f"# Task Instruction:\n{agent.instruction}\n\nWhat is the next move?"
        messages.append(user(shot, request, *notes(agent.observation)))
        turn = agent.ask("agent", model, messages, partial(parse, frame_for), **sampling)
        if not (yield from agent.perform(turn)):
            continue
        found = sections(turn.reply)
        kept = "".join(f"## {name}:\n{found.get(name, '')}\n" for name in remembered)
        entries.append(f"# Step {len(entries) + 1}:\n{kept}")
        screens.append(user(shot))


def _repair(module: ast.Module) -> None:
    """Mends the names that these models give to arguments."""
    for name, call in code.calls_in(module, "pyautogui"):
        for keyword in list(call.keywords):
            if keyword.arg in _MISNAMED.get(name, ()):
                keyword.arg = "message"
            elif name in _POSITIONAL and re.fullmatch(_POSITIONAL[name], keyword.arg or ""):
                call.keywords.remove(keyword)
                call.args.append(keyword.value)
