"""EvoCUA (Meituan, 2026), in its tool-calling style S2 or its sectioned style S1."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import NonNegativeInt, PositiveInt

from osblind_gym.agents._model import code, sections
from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.agents._model.frames import Frame, Size, number, smart_resize
from osblind_gym.agents._model.notes import notes, unguided
from osblind_gym.agents._model.qwen_tools import tool_calls
from osblind_gym.agents._model.turns import Turn, UnparsableError, ending, finished
from osblind_gym.errors import ContextLengthError
from osblind_gym.models.messages import Message, Part, assistant, image, system, user
from osblind_gym.models.model import Reply
from osblind_gym.models.vendors import Source

_SOURCE = Source(("EVOCUA_BASE_URL",), ("EVOCUA_API_KEY",))
_POINTING = {
    "click": "click",
    "left_click": "click",
    "right_click": "rightClick",
    "middle_click": "middleClick",
    "double_click": "doubleClick",
    "triple_click": "tripleClick",
    "mouse_move": "moveTo",
    "left_click_drag": "dragTo",
}
_SENTENCE = re.compile(r"^Action: *(.*)", re.MULTILINE)


def frame_of(screen: Size, style: str, coordinates: str, factor: int) -> Frame:
    resized = smart_resize(screen, factor, 3136, 13107200)
    if style == "S1":
        return Frame(screen, resized if coordinates == "qwen25" else screen)
    return Frame(screen, (999, 999) if coordinates == "relative" else resized)


def parse(frame: Frame, reply: Reply) -> Turn:
    reasoning, answer = _after_thinking(reply.text)
    words = re.split(r'<tool_call>|\{\s*"name"', answer, maxsplit=1)[0]
    thought = f"{reasoning.replace('<think>', '').strip()}\n{words.strip()}".strip()
    actions = [_action(frame, call, _sentence(answer), thought) for call in tool_calls(answer)]
    return Turn(thought, actions, reply.text)


def parse_continued(frame: Frame, prefill: str, reply: Reply) -> Turn:
    """The model may go on with an Action line of its own, or with none at all."""
    if not prefill:
        return parse(frame, reply)
    rest = reply.text.removeprefix(prefill).strip().removeprefix("Action:").strip()
    rest = f"Follow that thought.\n{rest}" if rest.startswith("<tool_call>") else rest
    thought = prefill.removeprefix("Thought: ").removesuffix("\nAction:")
    actions = [
        _action(frame, call, _sentence(f"Action: {rest}"), thought) for call in tool_calls(rest)
    ]
    return Turn(thought, actions, f"{prefill} {rest}")


def _after_thinking(text: str) -> tuple[str, str]:
    """The reasoning and the rest. The closing tag ends a line, or a call follows it."""
    *reasoning, answer = re.split(r"</think>(?=\s|Action|<tool_call>|$)", text, maxsplit=1)
    return "".join(reasoning), answer


def _sentence(text: str) -> str:
    return [*_SENTENCE.findall(_after_thinking(text)[1].partition("<tool_call>")[0]), ""][0]


def _action(frame: Frame, call: Mapping[str, Any], sentence: str, thought: str) -> str:
    at = frame.at(call["coordinate"]) if call.get("coordinate") else ""
    match call.get("action"):
        case str(name) if name in _POINTING:
            return f"pyautogui.{_POINTING[name]}({at})"
        case "key":
            return code.hotkey(call.get("keys"))
        case "key_down" | "key_up" as name if keys := code.chord(call.get("keys")):
            function = "keyDown" if name == "key_down" else "keyUp"
            return "\n".join(f"pyautogui.{function}({key!r})" for key in keys)
        case "type":
            return code.write(call.get("text"))
        case "scroll" | "hscroll" as name:
            return code.scroll(
                "up" if name == "scroll" else "right", number(call.get("pixels")), at
            )
        case "wait":
            return "WAIT"
        case "terminate" if not call.get("status"):
            raise UnparsableError("terminate has no status.")
        case "terminate" if str(call["status"]).lower() != "success":
            return ending("FAIL", str(call.get("text") or thought))
        case "terminate" | "answer":
            return finished(str(call.get("text") or sentence), thought)
    raise UnparsableError(f"{str(call.get('action'))[:40]!r} is not an action.")


@dataclass(kw_only=True)
class EvoCUA(ModelAgent):
    env_name = "evocua"

    model: str = "meituan/EvoCUA-8B-20260105"
    base_url: str | None = None
    system_prompt: Path | None = None
    style: Literal["S1", "S2"] = "S2"
    coordinates: Literal["relative", "absolute", "qwen25"] = "relative"
    resize_factor: PositiveInt = 32
    history: NonNegativeInt = 3
    """The steps that S2 sends whole."""
    steering: Literal["prefill", "user"] = "prefill"
    """Where S2's guidance goes. Prefilling needs vLLM."""
    max_tokens: PositiveInt = 8192
    temperature: float = 0
    top_p: float = 0.9

    def set_up(self) -> None:
        self._model = self.connect(self.model, self.base_url, _SOURCE)
        self._frame = frame_of(self.screen, self.style, self.coordinates, self.resize_factor)
        self._size = smart_resize(self.screen, self.resize_factor, 3136, 13107200)
        self._sampling = {
            name: getattr(self, name) for name in ("max_tokens", "temperature", "top_p")
        }
        declared = (1000, 1000) if self.coordinates == "relative" else self._size
        sides = dict(zip(("width", "height"), declared, strict=True)) if self.style == "S2" else {}
        self._prompt = self.prompt(f"evocua_{self.style.lower()}", self.system_prompt, **sides)

    def play(self) -> Iterator[str]:
        if self.style == "S1":
            yield from sections.play(
                self,
                self._model,
                self._prompt,
                lambda x, y: self._frame,
                ["Action"],
                **self._sampling,
            )
        earlier, replies = list[Part](), list[str]()
        while True:
            screens = [*earlier, image(self.pixels, self._size)][-self.history - 1 :]
            turn = self._decide(screens, replies)
            if (yield from self.perform(turn)):
                earlier = screens
                replies.append(turn.reply or "Action: Wait.")

    def _decide(self, screens: list[Part], replies: Sequence[str]) -> Turn:
        """Drops the oldest screens until the request fits."""
        is_prefilled = self.guidance and self.steering == "prefill"
        prefill = f"Thought: {self.guidance}\nAction:" if is_prefilled else ""
        told = notes(unguided(self.observation) if is_prefilled else self.observation)
        read = partial(parse_continued, self._frame, prefill)
        while True:
            *messages, last = self._messages(screens, replies)
            messages.append(user(*last["content"], *told))
            try:
                return self.ask("agent", self._model, messages, read, prefill, **self._sampling)
            except ContextLengthError:
                if len(screens) == 1:
                    raise
                del screens[0]

    def _messages(self, screens: Sequence[Part], replies: Sequence[str]) -> list[Message]:
        older = len(replies) - len(screens) + 1
        steps = "\n".join(f"Step {n}: {_sentence(r)}" for n, r in enumerate(replies[:older], 1))
        request = (
            "Choose the next move from the screenshot, the instruction and what was done so far."
            f"\n\nInstruction: {self.instruction}\n\nPrevious actions:\n{steps or 'None'}"
        )
        messages = [system(self._prompt), user(screens[0], request)]
        for reply, screen in zip(replies[older:], screens[1:], strict=True):
            messages += [assistant(reply), user(screen)]
        return messages


make = EvoCUA
