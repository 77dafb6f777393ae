"""The programmer. Its code runs in the env's own shell, through `RUN`, and never on the host."""

import shlex
from collections.abc import Generator
from dataclasses import dataclass

from osblind_gym.agents._model import code
from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.agents._model.turns import Turn, UnparsableError, closing
from osblind_gym.agents.coact.operator import Result
from osblind_gym.models.messages import assistant, image, system, user
from osblind_gym.models.model import Model, Reply

_STATUS = "exitcode: "


def parse(reply: Reply) -> Turn:
    if blocks := code.fences(reply.text):
        language, script = blocks[0]
        runner = "python3" if language.startswith("py") else "bash"
        action = f"RUN {runner} -c {shlex.quote(script)}; printf '\\n{_STATUS}%s' $?"
        return Turn(reply.text.partition("```")[0], [action], reply.text)
    if "TERMINATE" not in reply.text.upper():
        raise UnparsableError("It has no code.")
    return Turn(reply.text, [closing(reply.text)], reply.text)


@dataclass
class Programmer:
    owner: ModelAgent
    model: Model
    prompt: str
    summariser: Model
    summariser_prompt: str
    steps: int

    def play(self, task: str) -> Generator[str, None, Result]:
        owner, log = self.owner, [f"# Task\n{task}"]
        messages = [system(self.prompt), user(log[0], image(owner.pixels))]
        for _ in range(self.steps):
            turn = owner.ask("programmer", self.model, messages, parse)
            if turn.stops:
                return Result(turn.reply, stop=turn.actions[0])
            if turn.actions[0].startswith("DONE"):
                break
            yield from turn.with_thoughts()
            output, _, status = owner.observation["shell_output"].rpartition(_STATUS)
            verdict = "execution succeeded" if status == "0" else "execution failed"
            output = output.strip() or owner.observation["action_error"]
            result = f"{_STATUS}{status or 1} ({verdict})\nCode output: {output}"
            messages += [assistant(turn.reply or "(no reply)"), user(result)]
            log += [turn.reply, result]
        request = [system(self.summariser_prompt), user("\n\n".join(log))]
        summary = owner.ask("summariser", self.summariser, request, lambda reply: reply.text)
        return Result(summary if isinstance(summary, str) else log[-1], is_finished=True)
