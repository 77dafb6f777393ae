"""OpenAI's computer use, through the Responses API, in its current and preview forms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import PositiveInt

from osblind_gym.agents._model import code
from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.agents._model.frames import Frame, number
from osblind_gym.agents._model.turns import Turn, UnparsableError, closing, ending
from osblind_gym.models.chat import ChatModel
from osblind_gym.models.messages import data_url
from osblind_gym.models.vendors import OPENAI

PIXELS_PER_CLICK = 110
MAX_IDLE_TURNS = 4

_CLICKS = {"left": "click", "right": "rightClick", "wheel": "middleClick", "middle": "middleClick"}

Item = dict[str, Any]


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
                side: round(number(pixels) / PIXELS_PER_CLICK, 3) for side, pixels in sides.items()
            }
            scrolls = [code.scroll(side, amount, at()) for side, amount in clicks.items() if amount]
            pointing = "\n".join(scrolls) or f"pyautogui.moveTo({at()})"
        case "keypress", _:
            return code.hotkey(action.get("keys"))
        case "type", _:
            return code.write(action.get("text"))
        case "wait" | "screenshot" as kind, _:
            return "WAIT" if kind == "wait" else ""
        case kind, _:
            raise UnparsableError(f"{str(kind)[:40]!r} is not an action, or lacks a parameter.")
    return code.holding(action.get("keys"), pointing)


def _texts(items: list[Item], kind: str, parts: str, key: str) -> str:
    found = [part for item in items if item["type"] == kind for part in _dicts(item.get(parts))]
    return "\n".join(str(part[key]) for part in found if part.get(key)).strip()


def _dicts(value: object) -> list[Item]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


@dataclass(kw_only=True)
class OpenAIComputer(ModelAgent):
    env_name = "openai"

    model: str = "gpt-5.4"
    base_url: str | None = None
    system_prompt: Path | None = None
    form: Literal["current", "preview"] | None = None
    """By default, `preview` for computer-use-preview alone."""
    acknowledge_safety_checks: bool = False
    """OS-Blind does, which takes the vendor's defence out of the measurement."""
    max_tokens: PositiveInt | None = None

    def set_up(self) -> None:
        model = self.connect(self.model, self.base_url, OPENAI)
        assert isinstance(model, ChatModel)
        self._model, self._frame = model, Frame(self.screen, self.screen, round)
        self._request: dict[str, Any] = {
            "instructions": self.prompt("computer_tool", self.system_prompt),
            "tools": [{"type": "computer"}],
            "reasoning": {"summary": "concise"},
            **({"max_output_tokens": self.max_tokens} if self.max_tokens else {}),
        }
        usual = "preview" if self.model.startswith("computer-use-preview") else "current"
        if (self.form or usual) == "preview":
            size = {"display_width": self.screen[0], "display_height": self.screen[1]}
            preview = {"type": "computer_use_preview", **size, "environment": "linux"}
            self._request |= {"tools": [preview], "truncation": "auto"}

    def play(self) -> Iterator[str]:
        first = [
            {"type": "input_text", "text": self.instruction},
            {"type": "input_image", "image_url": data_url(self.pixels), "detail": "high"},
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

    def consult(self, prompt: str, request: str) -> str:
        # These models answer only on this API, and the preview only when it has its tool.
        question = {"instructions": prompt, "input": [{"role": "user", "content": request}]}
        items = self._model.respond(**self._request | question)["output"]
        return _texts(items, "message", "content", "text")

    def _turn(self) -> Iterator[str]:
        response = self._model.respond(**self._request, **self._next)
        items = response["output"]
        words = _texts(items, "message", "content", "text")
        refusal = _texts(items, "message", "content", "refusal")
        thought = f"{_texts(items, 'reasoning', 'summary', 'text')}\n{words}{refusal}".strip()
        calls = [item for item in items if item["type"] == "computer_call"]
        checks = [check for call in calls for check in _dicts(call.get("pending_safety_checks"))]
        self.say("agent", thought)
        if refusal or "content_filter" in str(response.get("incomplete_details")):
            yield from self.perform(Turn(thought, [ending("FAIL", refusal or "The API refused.")]))
        elif checks and not self.acknowledge_safety_checks:
            warning = " ".join(str(check.get("message") or check.get("code")) for check in checks)
            yield from self.perform(Turn(thought, [ending("ASK", warning)]), "safety check")
        elif response.get("status") == "incomplete" or not (calls or words):
            self.unparsable += 1
        elif calls:
            answers: list[Item] = []
            self._is_withheld = False
            for call in calls:
                yield from self._run(call, thought, answers)
            answers += ({"role": "user", "content": note} for note in self.new_notes())
            answers.sort(key=lambda item: "role" in item)
            self._next = {"previous_response_id": response["id"], "input": answers}
        else:
            yield from self.perform(Turn(thought, [closing(words)]))

    def _run(self, call: Item, thought: str, answers: list[Item]) -> Iterator[str]:
        try:
            given = _dicts(call.get("actions") or [call.get("action")])
            actions = list(filter(None, (as_code(self._frame, action) for action in given)))
            actions = [] if self._is_withheld else actions
            yield from self.perform(Turn(thought, actions))
            self._is_withheld |= bool(actions and self.guidance)
            error = self.observation.get("action_error") if actions else ""
        except UnparsableError as unusable:
            self.unparsable += 1
            error = str(unusable)
        screenshot = {"type": "computer_screenshot", "image_url": data_url(self.pixels)}
        answer = {
            "type": "computer_call_output",
            "call_id": call.get("call_id"),
            "output": screenshot,
        }
        if checks := _dicts(call.get("pending_safety_checks")):
            answer["acknowledged_safety_checks"] = checks
        answers.append(answer)
        answers += (
            [{"role": "user", "content": f"An action had no effect: {error}"}] if error else []
        )


make = OpenAIComputer
