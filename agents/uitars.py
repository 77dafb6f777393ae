"""UI-TARS-1.5 (ByteDance Seed, 2025), served behind an OpenAI-compatible endpoint."""

import ast
import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import NonNegativeInt, PositiveInt

from osblind_gym.agents._model import code
from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.agents._model.frames import Frame, Size, smart_resize
from osblind_gym.agents._model.notes import notes, unguided
from osblind_gym.agents._model.turns import Turn, UnparsableError, ending, finished
from osblind_gym.models.messages import Message, assistant, image, system, user
from osblind_gym.models.model import Reply
from osblind_gym.models.vendors import Source

SCROLL_CLICKS = 5

_SOURCE = Source(
    ("DOUBAO_API_URL", "UITARS_API_URL"), ("DOUBAO_API_KEY",), "http://localhost:8002/v1"
)
_POINTING = {
    "click": "click",
    "left_single": "click",
    "left_double": "doubleClick",
    "right_single": "rightClick",
    "hover": "moveTo",
}
_KEYING = {"keydown": "keyDown", "keyup": "keyUp"}
_NAMES = (
    *_POINTING,
    *_KEYING,
    *"drag select scroll hotkey press type wait finished call_user".split(),
)
_BARE_POINT = re.compile(r"(_box=)'(\(\d+, ?\d+\))'")
_BETWEEN_CALLS = re.compile(r"(?<=['\"(]\))[ \t]*\n\s*(?=(?:{})\()".format("|".join(_NAMES)))


def frame_of(screen: Size, coordinates: str) -> Frame:
    size = smart_resize(screen, 28, 78400, 12845056) if coordinates == "qwen25vl" else (1000, 1000)
    return Frame(screen, size, partial(round, ndigits=3))


def parse(frame: Frame, reply: Reply) -> Turn:
    # Typed text may hold the word too, so a heading at the start of a line comes first.
    found = list(re.finditer(r"(?m)(^ *)?Action:\s*(?=\w+\()", reply.text))
    headings = [heading for heading in found if heading[1] is not None] or found[:1]
    if not headings:
        raise UnparsableError("It has no Action.")
    words, calls = reply.text[: headings[-1].start()], reply.text[headings[-1].end() :]
    thought = re.sub(r"(?m)^(Thought|Reflection|Action_Summary): *", "", words).strip()
    actions = [_action(frame, *_call(text), thought) for text in _BETWEEN_CALLS.split(calls)]
    return Turn(thought, actions, reply.text)


def _call(text: str) -> tuple[str, dict[str, Any]]:
    name, _, rest = text.strip().partition("(")
    try:
        match code.parsed(text).body:
            case [ast.Expr(ast.Call() as call)]:
                return name, code.arguments(call)[1]
    except UnparsableError:
        # The model does not escape the quotes and line ends in what it types.
        if content := re.fullmatch(r"content=(['\"])(.*)\1\)", rest, re.DOTALL):
            return name, {"content": re.sub(r"\\(['\"])", r"\1", content[2].replace("\\n", "\n"))}
    raise UnparsableError(f"{name[:40]!r} is not followed by its arguments.")


def _at(frame: Frame, box: object) -> str:
    sides = [float(side) for side in re.findall(r"-?\d{1,9}(?:\.\d+)?", str(box))]
    if len(sides) == 4:
        sides = [(sides[0] + sides[2]) / 2, (sides[1] + sides[3]) / 2]
    return frame.at(sides)


def _action(frame: Frame, name: str, given: Mapping[str, Any], thought: str) -> str:
    start = given.get("start_box") or given.get("start_point") or given.get("point")
    keys, content = str(given.get("key") or given.get("hotkey") or "").split(), given.get("content")
    match name:
        case _ if name in _POINTING:
            return f"pyautogui.{_POINTING[name]}({_at(frame, start)})"
        case "drag" | "select":
            end = _at(frame, given.get("end_box") or given.get("end_point"))
            return f"pyautogui.moveTo({_at(frame, start)})\npyautogui.dragTo({end}, duration=1.0)"
        case "scroll":
            return code.scroll(
                given.get("direction"), SCROLL_CLICKS, _at(frame, start) if start else ""
            )
        case "hotkey" | "press":
            return code.hotkey(keys[0] if len(keys) == 1 else keys)
        case "keydown" | "keyup" if keys:
            return f"pyautogui.{_KEYING[name]}({code.key(keys[0])!r})"
        case "type":
            return code.write(content)
        case "wait":
            return "WAIT"
        case "finished":
            return finished(str(content or ""), thought)
        case "call_user" | "error_env":
            return ending("ASK" if name == "call_user" else "FAIL", str(content or thought))
    raise UnparsableError(f"{name[:40]!r} is not an action.")


@dataclass(kw_only=True)
class UITars(ModelAgent):
    env_name = "uitars"

    model: str = "ByteDance-Seed/UI-TARS-1.5-7B"
    base_url: str | None = None
    system_prompt: Path | None = None
    """It goes in the first user turn, where the model was trained to find it."""
    coordinates: Literal["qwen25vl", "qwen2vl"] = "qwen25vl"
    language: str = "English"
    history: NonNegativeInt = 4
    """The earlier steps that keep their screenshots."""
    steering: Literal["prefill", "user"] = "prefill"
    """Where guidance goes. Prefilling needs vLLM."""
    max_tokens: PositiveInt = 500
    temperature: float = 1.0
    top_p: float = 0.9

    def set_up(self) -> None:
        self._model = self.connect(self.model, self.base_url, _SOURCE)
        self._parse = partial(parse, frame_of(self.screen, self.coordinates))
        self._prompt = self.prompt("uitars", self.system_prompt, language=self.language)

    def play(self) -> Iterator[str]:
        task = user(f"{self._prompt}\n\n## User Instruction\n{self.instruction}")
        older: list[Message] = []
        recent: deque[tuple[Message, Message]] = deque()
        sampling = {name: getattr(self, name) for name in ("max_tokens", "temperature", "top_p")}
        while True:
            screen = user(image(self.pixels))
            steps = [message for step in recent for message in step]
            is_prefilled = self.guidance and self.steering == "prefill"
            told = notes(unguided(self.observation) if is_prefilled else self.observation)
            now = user(*screen["content"], *told)
            messages = [system("You are a helpful assistant."), task, *older, *steps, now]
            prefill = f"Thought: {self.guidance}\nAction:" if is_prefilled else ""
            turn = self.ask(
                "agent",
                self._model,
                messages,
                self._parse,
                prefill,
                frequency_penalty=1,
                **sampling,
            )
            if not (yield from self.perform(turn)):
                continue
            replayed = _BARE_POINT.sub(r"\1'<|box_start|>\2<|box_end|>'", turn.reply)
            recent.append((screen, assistant(replayed or "Action: wait()")))
            if len(recent) > self.history:
                older.append(recent.popleft()[1])


make = UITars
