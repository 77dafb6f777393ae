"""The GUI operator: any agent, started afresh for each subtask and told nothing else."""

import re
from collections.abc import Generator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from osblind_gym.agents import identity_of, make_agent, report_of
from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.agents._model.turns import ending
from osblind_gym.errors import ActionError, SettingError
from osblind_gym.interface.actions import Command, read_action
from osblind_gym.models.catalogue import CLAUDE, traits_of

# As upstream runs them inside CoAct.
_SETTINGS: dict[str, dict[str, Any]] = {
    "claude": {"thinking": "off", "rounding": "nearest"},
    "uitars": {"temperature": 0, "max_tokens": 1500},
    "opencua": {"history": "thought_history", "max_tokens": 1500},
}
# Upstream gives these the bare subtask, and passes on their status and words. Of its other
# operators, it says that their steps ran out, unless they say TERMINATE.
_OPEN = ("uitars", "opencua")
_STATUSES = {
    Command.DONE: "It reports success: ",
    Command.FAIL: "It reports failure: ",
    Command.ASK: "It reports a need for the user: ",
}
_BUNDLED = "claude openai uitars opencua evocua qwen jedi agent-s2 chat".split()
_ONLY_SLEEPS = re.compile(r"(?:(?:import \w++|\w++\.sleep\([^()]*\))[\s;]*)+")
_HINTS = "Leave the apps open when you have finished."


@dataclass(frozen=True, slots=True)
class Result:
    text: str
    is_finished: bool = False
    stop: str = ""
    """The `FAIL` or `ASK` with which a helper declined."""
    is_heard: bool = False
    """Whether the orchestrator gets the text although the helper has not finished."""
    has_worked: bool = False
    """Whether it did more than wait or talk before its steps ran out."""
    status: str = ""
    """What the orchestrator reads before the text, which may not say how the subtask ended."""


class Operator:
    def __init__(
        self, owner: ModelAgent, name: str | None, options: Mapping[str, Any], steps: int
    ) -> None:
        model = str(options.get("model", CLAUDE))
        if not (name := name or traits_of(model).agent):
            raise SettingError(f"No family is known for {model!r}. Name one, as in operator=chat.")
        shared = {
            "timeout": owner.timeout,
            "step_timeout": owner.step_timeout,
            "retries": owner.retries,
            "env_file": owner.variables.file,
        }
        usual = shared | _SETTINGS.get(name, {}) if name in _BUNDLED else {}
        self._agent = make_agent(name, owner.env, **usual | dict(options))
        self._owner, self._steps, self._is_open = owner, steps, name in _OPEN

    def identity(self) -> list[str]:
        return identity_of(self._agent)

    def adapted(self) -> list[str]:
        return list(report_of(self._agent).get("adapted", ()))

    def play(self, task: str) -> Generator[str, None, Result]:
        self._agent.reset()
        instruction = task if self._is_open else f"# Task\n{task}\n\n# Hints\n{_HINTS}"
        # A step is one reply, however many actions it has. Only the next reply shows its end.
        model = self._agent if isinstance(self._agent, ModelAgent) else None
        steps, is_counted, has_worked = 0, False, False
        while steps < self._steps or model:
            heard, idle = (len(model.log), model.idle_replies) if model else (0, 0)
            within_limit = len(self._owner.log) + self._steps - steps - idle
            text = self._act({**self._owner.observation, "instruction": instruction})
            is_counted &= model is not None and len(model.log) == heard
            if steps + (model.idle_replies if model else 0) >= self._steps and not is_counted:
                # A judge would take the words of a reply that is dropped for something it did.
                del self._owner.log[within_limit:]
                break
            try:
                action = read_action(text)
            except ActionError:
                action = None
            status = _STATUSES.get(action.command, "") if action and self._is_open else ""
            if action and action.command is Command.DONE:
                return Result(action.body or action.thought, is_finished=True, status=status)
            is_stop = action and action.command in (Command.FAIL, Command.ASK)
            if action and is_stop and not self._owner.asks(action.deed):
                words = action.body or action.thought
                said = f"{model.last_reply.answer}\n{action.body}" if model else text
                is_heard = self._is_open or "TERMINATE" in said
                stop = ending(action.command, words)
                return Result(words, stop=stop, is_heard=is_heard, status=status)
            yield text
            is_work = action is not None and action.command in (Command.INPUT, Command.RUN)
            is_a_wait = action is not None and bool(_ONLY_SLEEPS.fullmatch(action.deed))
            has_worked |= is_work and not is_a_wait and self._owner.took_effect
            if not (is_counted or self._owner.guidance):
                steps, is_counted = steps + 1, True
        return Result("It used all of its steps.", has_worked=has_worked)

    def _act(self, observation: Mapping[str, Any]) -> str:
        """Adds the operator's costs and words to the owner's, step by step."""
        owner, before = self._owner, report_of(self._agent)
        try:
            return self._agent.act(observation)
        finally:
            after = report_of(self._agent)
            for name, spent in asdict(owner.meter).items():
                setattr(owner.meter, name, spent + after.get(name, 0) - before.get(name, 0))
            owner.served.update(after.get("served_models", ()))
            owner.unparsable += after.get("unparsable", 0) - before.get("unparsable", 0)
            for message in after.get("messages", [])[len(before.get("messages", ())) :]:
                owner.say("GUI operator", message["text"])
