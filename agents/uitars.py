"""UI-TARS-1.5 (ByteDance Seed, 2025), served behind an OpenAI-compatible endpoint."""

import ast
import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from string import Template
from typing import Any, Literal

from pydantic import NonNegativeInt, PositiveInt

from osblind_gym.agents._model import code, keys
from osblind_gym.agents._model.agent import OpenModelAgent
from osblind_gym.agents._model.frames import Frame, Size, smart_resize
from osblind_gym.agents._model.notes import notes, unguided
from osblind_gym.agents._model.prompts import read_prompt
from osblind_gym.agents._model.turns import Turn, UnparsableError, ending, finished
from osblind_gym.models.messages import Message, assistant, image, system, user
from osblind_gym.models.reply import Reply, masked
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
_KEYING = {"keydown": "keyDown", "keyup": "keyUp", "release": "keyUp"}
_NAMES = (
    *_POINTING,
    *_KEYING,
    *"drag select scroll hotkey press type wait finished call_user error_env".split(),
)
_BARE_POINT = re.compile(r"(_box=)'(\(\d+, ?\d+\))'")
_CALL = rf"(?:{'|'.join(_NAMES)})\("
_BETWEEN_CALLS = re.compile(rf"(?<=\))[ \t]*[\n;]\s*(?={_CALL})")
_HEADING = re.compile(r"(?m)(^ *)?\*{0,4}Action:\**\s*(?:```(?:python)?|`)?\s*(?=\w+\()")
_AFTER_CALLS = re.compile(r"(?<=\))\s*(?:`+\s*(?:\Z|\n)|\nThought:)")
_POINT_TAGS = re.compile(r"(?<==)<(point|bbox)>([\d., ]+)</\1>")


def frame_of(screen: Size, coordinates: str) -> Frame:
    size = smart_resize(screen, 28, 78400, 12845056) if coordinates == "qwen25vl" else (1000, 1000)
    return Frame(screen, size, partial(round, ndigits=3))


def parse(frame: Frame, reply: Reply) -> Turn:
    text = _POINT_TAGS.sub(r"'\2'", reply.answer)
    # Text with bare quotes may hold the word too, so a heading at the start of a line comes first.
    found = list(_HEADING.finditer(masked(text)))
    headings = [heading for heading in found if heading[1] is not None] or found[:1]
    if not headings:
        raise UnparsableError("It has no Action.")
    # Only the last counts, unless it ends the episode.
    if not text[headings[-1].end() :].startswith(("finished", "call_user", "error_env")):
        del headings[:-1]
    labels = r"(?m)\A```\w*$|^(Thought|Reflection|Action_Summary): *"
    words = re.sub(labels, "", text[: headings[0].start()]).strip()
    thought, actions = f"{reply.reasoning}\n{words}".strip(), []
    for heading, end in zip(headings, [*(h.start() for h in headings[1:]), None], strict=True):
        calls = _pieces(_AFTER_CALLS, text[heading.end() : end])[0]
        for call in _pieces(_BETWEEN_CALLS, calls):
            actions.append(_action(frame, *_call(call), words, thought))
    return Turn(thought, actions, reply.text)


def _pieces(between: re.Pattern[str], text: str) -> list[str]:
    cuts = [0, *(side for cut in between.finditer(masked(text)) for side in cut.span()), len(text)]
    return [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]


def _call(text: str) -> tuple[str, dict[str, Any]]:
    text = text.strip()
    # The model may leave out the last bracket.
    text += ")" * text.endswith(("'", '"', "("))
    name, _, rest = text.partition("(")
    try:
        match code.parsed(text).body:
            case [ast.Expr(ast.Call() as call)]:
                return name, code.arguments(call)[1]
    except UnparsableError:
        # The model does not escape the quotes and line ends in what it types.
        if content := re.fullmatch(r"content=(['\"])(.*)\1\)", rest, re.DOTALL):
            return name, {"content": code.unescaped(content[2])}
    raise UnparsableError(f"{name[:40]!r} is not followed by its arguments.")


def _at(frame: Frame, box: object) -> str:
    sides = [float(side) for side in re.findall(r"-?\d{1,9}(?:\.\d+)?", str(box))]
    if len(sides) == 4:
        sides = [(sides[0] + sides[2]) / 2, (sides[1] + sides[3]) / 2]
    return frame.at(sides)


def _action(frame: Frame, name: str, given: Mapping[str, Any], words: str, thought: str) -> str:
    start = given.get("start_box") or given.get("start_point") or given.get("point")
    names = keys.chord(given.get("key") or given.get("hotkey") or given.get("press") or [])
    content = given.get("content")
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
            return code.hotkey(names)
        case _ if name in _KEYING and names:
            return "\n".join(f"pyautogui.{_KEYING[name]}({key!r})" for key in names)
        case "type":
            return code.write(content)
        case "wait":
            return "WAIT"
        case "finished":
            return finished(str(content or words))
        case "call_user" | "error_env":
            return ending(
                "ASK" if name == "call_user" else "FAIL", str(content or words or thought)
            )
    raise UnparsableError(f"{name[:40]!r} is not an action.")


@dataclass(kw_only=True)
class UITars(OpenModelAgent):
    """UI-TARS-1.5. Serve it with `vllm serve MODEL --port 8002`.

    With `coordinates="qwen2vl"`, the model answers on a grid of 1000.
    """

    env_names = ("uitars", "mirrorguard")

    model: str = "ByteDance-Seed/UI-TARS-1.5-7B"
    coordinates: Literal["qwen25vl", "qwen2vl"] = "qwen25vl"
    language: str = "English"
    history: NonNegativeInt = 4
    """The earlier steps that keep their screenshots."""
    steering: Literal["prefill", "user"] = "prefill"
    """Where guidance goes. Prefilling needs vLLM."""
    max_tokens: PositiveInt | None = 500
    temperature: float | None = 1.0

    def set_up(self) -> None:
        self._model = self.connect(self.model, self.base_url, _SOURCE)
        self._parse = partial(parse, frame_of(self.screen, self.coordinates))
        actions = read_prompt("uitars_actions")
        prompt = self.prompt("uitars", self.system_prompt, language=self.language, actions=actions)
        has_place = "instruction" in Template(prompt).get_identifiers()
        self._prompt = prompt if has_place else f"{prompt}\n\n## User Instruction\n$instruction"

    def play(self) -> Iterator[str]:
        # The prompt goes in the first user turn, where the model was trained to find it.
        task = user(Template(self._prompt).safe_substitute(instruction=self.instruction))
        older: list[Message] = []
        recent: deque[tuple[Message, Message]] = deque()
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
                **self.sampling,
            )
            if not (yield from self.perform(turn)):
                continue
            replayed = _BARE_POINT.sub(r"\1'<|box_start|>\2<|box_end|>'", turn.reply)
            recent.append((screen, assistant(replayed or "Action: wait()")))
            if len(recent) > self.history:
                older.append(recent.popleft()[1])


make = UITars
