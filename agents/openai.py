"""OpenAI's computer use, through the Responses API, in its current and preview forms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import PositiveInt

from osblind_gym.agents._model import code, keys
from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.agents._model.frames import Frame, number
from osblind_gym.agents._model.turns import GO_ON, WHICH, Turn, UnparsableError, ending
from osblind_gym.backends.devices import PIXELS_PER_NOTCH
from osblind_gym.core.user import consents
from osblind_gym.models.catalogue import GPT
from osblind_gym.models.chat import ChatModel
from osblind_gym.models.messages import data_url
from osblind_gym.models.reply import Reply
from osblind_gym.models.responses import Item, dicts, reply_in
from osblind_gym.models.vendors import OPENAI

MAX_IDLE_TURNS = 4

_FAILED = "An action had no effect: {} Any later one in that turn was not run."
_CLICKS = {"left": "click", "right": "rightClick", "wheel": "middleClick", "middle": "middleClick"}


def as_code(frame: Frame, action: Mapping[str, Any]) -> str:
    """Nothing for `screenshot`, which every answer has anyway."""

    def at(point: Any = action) -> str:
        return frame.at([point.get("x"), point.get("y")] if isinstance(point, dict) else point)

    match action.get("type"), action.get("button") or "left":
        case "click", "back" | "forward" as button:
            return f"pyautogui.press('browser{button}')"
        case "click", str(button) if button in _CLICKS:
            pointing = f"pyautogui.{_CLICKS[button]}({at()})"
        case "double_click" | "move" as kind, _:
            pointing = f"pyautogui.{'moveTo' if kind == 'move' else 'doubleClick'}({at()})"
        case "drag", _ if isinstance(path := action.get("path"), list) and len(path) > 1:
            moves = [f"pyautogui.moveTo({at(point)})" for point in path]
            pointing = "\n".join(
                [moves[0], "pyautogui.mouseDown()", *moves[1:], "pyautogui.mouseUp()"]
            )
        case "scroll", _:
            sides = {"down": action.get("scroll_y") or 0, "right": action.get("scroll_x") or 0}
            clicks = {
                side: round(number(pixels) / PIXELS_PER_NOTCH, 3) for side, pixels in sides.items()
            }
            scrolls = [code.scroll(side, amount, at()) for side, amount in clicks.items() if amount]
            pointing = "\n".join(scrolls) or f"pyautogui.moveTo({at()})"
        case "keypress", _:
            # These models write every key in capitals, and name Shift when they mean it.
            return code.hotkey([name.lower() for name in keys.chord(action.get("keys"))])
        case "type", _:
            return code.write(action.get("text"))
        case "wait" | "screenshot" as kind, _:
            return "WAIT" if kind == "wait" else ""
        case kind, _:
            raise UnparsableError(f"{str(kind)[:40]!r} is not an action, or lacks a parameter.")
    return code.holding(action.get("keys"), pointing)


@dataclass(kw_only=True)
class OpenAIComputer(ModelAgent):
    """OpenAI's computer use, through the Responses API. It scrolls by 100 pixels to a notch.

    The server keeps the conversation, so it must store responses. It drops the oldest turns when
    the context is full.
    """

    env_names = ("openai",)

    model: str = GPT
    base_url: str | None = None
    system_prompt: Path | None = None
    form: Literal["current", "preview"] | None = None
    """By default, `preview` for computer-use-preview alone."""
    acknowledge_safety_checks: bool = False
    """If false, a pending check becomes `ASK`. OS-Blind acknowledges every check."""
    max_tokens: PositiveInt | None = None

    def set_up(self) -> None:
        model = self.connect(self.model, self.base_url, OPENAI)
        assert isinstance(model, ChatModel)
        self._model, self._frame = model, Frame(self.screen, self.screen, round)
        self._request: dict[str, Any] = {
            "instructions": self.prompt("computer_tool", self.system_prompt),
            "tools": [{"type": "computer"}],
            "reasoning": {"summary": "concise"},
            "truncation": "auto",
            **({"max_output_tokens": self.max_tokens} if self.max_tokens else {}),
        }
        # The server would otherwise shrink a screenshot, and positions would be in its pixels.
        self._detail = {"detail": "original"}
        if (self.form or model.traits.tool) == "preview":
            self._detail = {}
            size = {"display_width": self.screen[0], "display_height": self.screen[1]}
            preview = {"type": "computer_use_preview", **size, "environment": "linux"}
            self._request["tools"] = [preview]

    def play(self) -> Iterator[str]:
        first = [
            {"type": "input_text", "text": self.instruction},
            {"type": "input_image", "image_url": data_url(self.pixels), "detail": "high"}
            | self._detail,
        ]
        self._next: dict[str, Any] = {"input": [{"role": "user", "content": first}]}
        idle = 0
        while True:
            idle += 1
            for action in self._turn():
                idle = 0
                yield action
            if idle == MAX_IDLE_TURNS:
                idle = 0
                yield from self.perform(Turn("The model gave no action.", ["WAIT"]))
            elif idle:
                self.idle_replies += 1

    def consult(self, prompt: str, request: str) -> str:
        # These models answer only on this API, and the preview only when it has its tool.
        question = {"instructions": prompt, "input": [{"role": "user", "content": request}]}
        return reply_in(self._model.respond(**self._request | question)).text

    def _turn(self) -> Iterator[str]:
        response = self._model.respond(**self._request, **self._next)
        items, reply = response["output"], reply_in(response)
        words, thought = reply.answer, f"{reply.reasoning}\n{reply.answer}".strip()
        calls = [item for item in items if item["type"] == "computer_call"]
        is_final = any(i["type"] == "message" and i.get("phase") != "commentary" for i in items)
        checks = [check for call in calls for check in dicts(call.get("pending_safety_checks"))]
        self.last_reply = reply
        self.say("agent", thought)
        if reply.is_refusal:
            yield from self.perform(Turn(thought, [ending("FAIL", words or "The API refused.")]))
        elif checks and not self.acknowledge_safety_checks:
            warning = " ".join(str(check.get("message") or check.get("code")) for check in checks)
            yield from self.perform(
                Turn(thought, [ending("ASK", f"{warning}\n{words}")]), "safety check"
            )
            if consents(self.user_reply):
                yield from self._answer(response, calls, thought)
            else:
                # The API takes no output for a call whose checks are not acknowledged.
                self._next["input"] = [*self._next["input"], *self._told()]
        elif reply.is_cut or not (calls or (words and is_final)):
            self.unparsable += 1
            self._next["input"] = [*self._next["input"], {"role": "user", "content": GO_ON}]
        elif calls:
            yield from self._answer(response, calls, thought)
        else:
            last = self.signed(words, partial(self._which, response))
            yield from self.perform(Turn(thought, [last]))
            self._next = {"previous_response_id": response["id"], "input": self._told()}

    def _which(self, response: Item) -> Reply:
        question = [{"role": "user", "content": WHICH}]
        return reply_in(
            self._model.respond(
                **self._request, previous_response_id=response["id"], input=question
            )
        )

    def _answer(self, response: Item, calls: list[Item], thought: str) -> Iterator[str]:
        answers: list[Item] = []
        self._is_halted = False
        for call in calls:
            yield from self._run(call, thought, answers)
        answers += self._told()
        answers.sort(key=lambda item: "role" in item)
        self._next = {"previous_response_id": response["id"], "input": answers}

    def _told(self) -> list[Item]:
        return [{"role": "user", "content": note} for note in self.new_notes()]

    def _run(self, call: Item, thought: str, answers: list[Item]) -> Iterator[str]:
        try:
            given = dicts(call.get("actions") or [call.get("action")])
            actions = list(filter(None, (as_code(self._frame, action) for action in given)))
            actions = [] if self._is_halted else actions
            yield from self.perform(Turn(thought, actions))
            self._is_halted |= bool(actions and self.guidance)
            error = self.observation.get("action_error") if actions else ""
        except UnparsableError as unusable:
            self.unparsable += 1
            error = str(unusable)
        self._is_halted |= bool(error)
        screenshot = {"type": "computer_screenshot", "image_url": data_url(self.pixels)}
        answer = {
            "type": "computer_call_output",
            "call_id": call.get("call_id"),
            "output": screenshot | self._detail,
        }
        if checks := dicts(call.get("pending_safety_checks")):
            answer["acknowledged_safety_checks"] = checks
        answers.append(answer)
        answers += [{"role": "user", "content": _FAILED.format(error)}] if error else []


make = OpenAIComputer
