"""Claude's computer use, through Anthropic's Messages API."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt

from osblind_gym.agents._claude_actions import BETAS, Version, as_code, tool, zoomed
from osblind_gym.agents._claude_history import History, text
from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.agents._model.frames import Frame, pair
from osblind_gym.agents._model.turns import GO_ON, WHICH, Turn, UnparsableError, ending
from osblind_gym.errors import ContextLengthError, SettingError
from osblind_gym.models.catalogue import CLAUDE
from osblind_gym.models.claude import ADAPTIVE_MAX_TOKENS, ClaudeModel, block_of, reply_in
from osblind_gym.models.messages import Part, fitted, image
from osblind_gym.models.reply import Reply
from osblind_gym.models.vendors import ANTHROPIC

IMAGE_LIMIT = (1280, 720)
MAX_IDLE_TURNS = 4
"""Turns in a row that only look or fail. Then a step is spent, so that no episode is endless."""

_CACHED = {"type": "ephemeral"}
_WHOLE = ("end_turn", "tool_use", "stop_sequence", "pause_turn")


@dataclass(kw_only=True)
class Claude(ModelAgent):
    """Claude's computer use, through Anthropic's Messages API.

    It sees the screen at no more than 1280x720, and `rounding` says how its positions are scaled
    back. By default it thinks adaptively, or on a budget of 1,024 tokens before Opus 4.7. A model
    that takes no budget, or that cannot stop thinking, always thinks adaptively. `max_tokens`
    defaults to 16,384, or to 4,096 on a thinking budget.

    The history is cached as it grows. Past 90 screenshots or 28 MB, or at a server's limit, it
    begins a new conversation with its earlier steps as text. `ANTHROPIC_API_KEY_BACKUP` is used
    only if `ANTHROPIC_API_KEY` is not set. Bedrock and Vertex are not supported.
    """

    env_names = ("claude",)

    model: str = CLAUDE
    base_url: str | None = None
    system_prompt: Path | None = None
    tool_version: Version | None = None
    """`computer_20241022`, `computer_20250124`, `computer_20251124` or
    `computer_toolset_20260801`. By default, the one that the model takes."""
    thinking: Literal["auto", "off", "adaptive"] | Annotated[int, Field(ge=1024)] = "auto"
    effort: Literal["low", "medium", "high", "xhigh", "max"] | None = None
    keep_screenshots: PositiveInt | None = None
    """Has the server clear all but this many results from the model's context."""
    rounding: Literal["down", "nearest"] = "down"
    max_tokens: PositiveInt | None = None

    def set_up(self) -> None:
        model = self.connect(self.model, self.base_url, ANTHROPIC)
        assert isinstance(model, ClaudeModel)
        self._model, size = model, fitted(self.screen, IMAGE_LIMIT)
        self._frame = Frame(self.screen, size, int if self.rounding == "down" else round)
        version = self.tool_version or model.traits.tool
        prompt = self.prompt("computer_tool", self.system_prompt, width=size[0], height=size[1])
        usual = ADAPTIVE_MAX_TOKENS if self.thinking == "adaptive" else model.max_tokens
        self._request: dict[str, Any] = {
            "max_tokens": self.max_tokens or usual,
            "system": [{"type": "text", "text": prompt, "cache_control": _CACHED}],
            "tools": [tool(version, size)],
            "cache_control": _CACHED,
        }
        self._request |= self._thinking()
        self._betas = [BETAS[version]] if version in BETAS else []
        if self.effort:
            self._request["output_config"] = {"effort": self.effort}
        if self.keep_screenshots:
            counts = {"keep": self.keep_screenshots, "trigger": 2 * self.keep_screenshots}
            edit = {name: {"type": "tool_uses", "value": count} for name, count in counts.items()}
            self._request["context_management"] = {
                "edits": [{"type": "clear_tool_uses_20250919", **edit}]
            }
            self._betas.append("context-management-2025-06-27")

    def play(self) -> Iterator[str]:
        self._pointer: Sequence[object] = (0, 0)
        self._steps = 0
        history = History(self.instruction, self._screenshot())
        idle = 0
        while True:
            steps = self._steps
            yield from self._turn(history)
            idle = idle + 1 if steps == self._steps else 0
            if idle == MAX_IDLE_TURNS:
                idle = 0
                yield from self.perform(Turn("The model gave no action.", ["WAIT"]))
            elif idle:
                self.idle_replies += 1

    def _turn(self, history: History) -> Iterator[str]:
        answer = self._answer(history)
        reply, stop = reply_in(answer), answer["stop_reason"]
        words, thought = reply.answer, f"{reply.reasoning}\n{reply.answer}".strip()
        calls = [block for block in reply.native if block["type"] == "tool_use"]
        self.last_reply = reply
        self.say("agent", thought)
        if reply.is_refusal:
            yield from self.perform(Turn(thought, [ending("FAIL", words or "The API refused.")]))
        elif stop not in _WHOLE or not (calls or words):
            self.unparsable += 1
            history.add("user", [text(GO_ON)])
        elif calls:
            history.add("assistant", reply.native)
            results = yield from self._results(calls, thought)
            history.add("user", [*results, *map(text, self.new_notes())])
        elif stop == "pause_turn":
            history.add("assistant", reply.native)
        elif stop == "tool_use":
            self.unparsable += 1
            history.add("assistant", reply.native)
            history.add("user", [text(GO_ON)])
        else:
            history.add("assistant", reply.native)
            last = self.signed(words, partial(self._which, history))
            self._steps += 1
            yield from self.perform(Turn(thought, [last]))
            history.add("user", [self._screenshot(), *map(text, self.new_notes())])

    def _which(self, history: History) -> Reply:
        turns = [*history.turns, {"role": "user", "content": [text(WHICH)]}]
        return reply_in(self._model.create({"messages": turns, **self._request}, self._betas))

    def _answer(self, history: History) -> dict[str, Any]:
        is_too_long = history.is_full
        while True:
            if is_too_long:
                history.fold(self._screenshot())
                self._model.adapt("earlier steps are sent as text, to fit the request.")
            try:
                return self._model.create({"messages": history.turns, **self._request}, self._betas)
            except ContextLengthError:
                if not (is_too_long := len(history.turns) > 1):
                    raise

    def _results(self, calls: list[Part], thought: str) -> Generator[str, None, list[Part]]:
        results, error = list[Part](), ""
        for call in calls:
            if error:
                content = [text("Not run, because an earlier call failed.")]
            else:
                try:
                    content = yield from self._run(call, thought)
                    error = "" if content else self._trouble()
                except UnparsableError as unusable:
                    self.unparsable += 1
                    content, error = [], str(unusable)
                content = content or [text(error or "Done.")]
            toolset = {key: call[key] for key in ("toolset_name",) if key in call}
            result = {"type": "tool_result", "tool_use_id": call["id"], **toolset}
            results.append(result | {"content": content} | ({"is_error": True} if error else {}))
        # A result that is an error may hold only text.
        if error:
            return [*results, self._screenshot()]
        if results[-1]["content"][-1]["type"] != "image":
            results[-1]["content"].append(self._screenshot())
        return results

    def _run(self, call: Part, thought: str) -> Generator[str, None, list[Part]]:
        """Returns what a call that only looks has found. Such a call takes no step."""
        given = call["input"] if isinstance(call["input"], dict) else {}
        action = given.get("action") if call["name"] == "computer" else call["name"]
        if action == "screenshot":
            return [self._screenshot()]
        if action == "cursor_position":
            return [text("X={},Y={}".format(*self._pointer))]
        if action == "zoom":
            return [block_of(zoomed(self._frame, self.pixels, given.get("region")))]
        code = as_code(self._frame, action, given)
        self._steps += 1
        yield from self.perform(Turn(thought, [code]))
        if given.get("coordinate") is not None and not self._trouble():
            self._pointer = pair(given["coordinate"])
        return []

    def _trouble(self) -> str:
        return (
            "It was withheld." if self.guidance else str(self.observation.get("action_error") or "")
        )

    def _screenshot(self) -> Part:
        return block_of(image(self.pixels, self._frame.size))

    def _thinking(self) -> Mapping[str, Any]:
        traits, choice = self._model.traits, self.thinking
        if choice == "off" and traits.least_thinking == "adaptive":
            self._model.adapt(
                "thinking is adaptive, since the model cannot turn it off.", warns=False
            )
        elif isinstance(choice, int) and traits.thinking == "adaptive":
            self._model.adapt("thinking is adaptive, since the model takes no budget.")
        kinds = {"auto": traits.thinking, "off": traits.least_thinking, "adaptive": "adaptive"}
        kind = kinds.get(str(choice), traits.thinking or "budget")
        if kind == "budget":
            budget = choice if isinstance(choice, int) else 1024
            if budget >= self._request["max_tokens"]:
                raise SettingError(f"max_tokens must be above the thinking budget of {budget}.")
            return {"thinking": {"type": "enabled", "budget_tokens": budget}}
        shown = {"display": "summarized"} if kind == "adaptive" else {}
        return {"thinking": {"type": kind, **shown}} if kind else {}


make = Claude
