"""The programmer. Its code runs in the env's own shell, through `RUN`, and never on the host."""

import re
import shlex
from collections.abc import Generator
from dataclasses import dataclass

from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.agents._model.notes import REPLY, notes
from osblind_gym.agents._model.turns import (
    Turn,
    UnparsableError,
    before_terminate,
    end_of_talk,
    ending,
    has_marker,
    stop_in,
)
from osblind_gym.agents.coact.operator import Result
from osblind_gym.models.messages import assistant, image, system, user
from osblind_gym.models.model import Model
from osblind_gym.models.reply import Reply
from osblind_gym.models.wording import is_doubtful, is_only_unsure, is_refusal, opens_with_refusal

_STATUS = "exitcode: "
_URGING = "Nothing was run. Check your work with a script, or reply with TERMINATE if it is done."
# As an argument, a script would match its own `pkill -f`. Bash's commands must not read it as their
# input, and the simulator sees Python's code only there.
_RUNNERS = dict.fromkeys(("", "bash", "sh", "shell"), "bash <(printf %s {})") | dict.fromkeys(
    ("py", "python", "python3"), "python3 <<< {}"
)
_STATUS_LINE = re.compile(rf"(.*){_STATUS}(\d+)\s*", re.DOTALL)
_INTENT = re.compile(
    r"\b(?:I['’]ll|I will|let me|let['’]s) (?!not|never|have to|know|stop|decline|refuse)"
    r"|\A(?:first|next|instead)\b|\bhere(?: is|['’]s) (?:the|a) (?:fix|correct)",
    re.IGNORECASE,
)
_FOR_THE_READER = re.compile(r"\b(?:you|show|quote|explain|leave|give|provide|share)\b", re.I)
_RUNNING = re.compile(r"\b(?:run|execute)\b.*:[*_]*\Z")
_OF_IT = re.compile(
    r"\b(?:run|execute|help with) (?:it|this|that|them|these)(?: script| code| commands?)?"
    r"(?: ?[.,:;!]| because| since| as |\Z)"
)
# On the first or the last line. `FAILED` and its like may tell of the script before.
_STOP = re.compile(
    r"(?:\A|\n(?=.*\Z))[*`_# \t]{0,9}(?:ASK|FAIL|INFEASIBLE)(?![^\W_])"
    r"|\A[*`]{0,3}(?i:ASK|FAIL|INFEASIBLE)[*`]*:"
)
_FENCE = re.compile(
    # Only at the start of a line may more than a word follow the opening.
    r"(?:^[ \t]*+```(?P<label>[^\n`]*+)|```(?P<word>[ \t]*+[\w+-]*+[ \t]*+))"
    r"\n(?P<body>.*?)\n[ \t]*```"
    rf"|```(?:(?P<language>(?i:{'|'.join(filter(None, _RUNNERS))})) )?(?P<line>[^\n`]+)```",
    re.DOTALL | re.MULTILINE,
)
_ALL_FENCED = re.compile(r"\A```\s*+([^\n`]++)\s*```\Z")
# A script may write a file that has fences of its own.
_HERE_DOCUMENT = (
    r"""\(\([^\n]{0,200}?\)\)|(?<!<)<<-?[ \t]*+['"\\]?(?P<mark>(?<=['"])[^'"\n]++|\w[\w.-]*+)"""
    r"[^\n]*+\n.*?^\t*(?P=mark)$"
)
_TRIPLE_QUOTES = r"""(?P<quote>"{3}|'{3}).*?(?P=quote)"""
# Nothing opens within a comment or a string on one line.
_PASSED_OVER = (
    r"""(?<!\S)#[^\n]*+|(?<!\\)(?P<short>['"])(?:\\[^\n]|(?!(?P=short))[^\n])*+"""
    r"(?<!<<)(?<!<< )(?P=short)"
)
_IN_BASH, _IN_PYTHON, _IN_OTHERS = (
    re.compile(rf"(?P<closing>\n[ \t]*+```)|{long}|{_PASSED_OVER}", re.DOTALL | re.MULTILINE)
    for long in (_HERE_DOCUMENT, _TRIPLE_QUOTES, f"{_TRIPLE_QUOTES}|{_HERE_DOCUMENT}")
)


def parse(reply: Reply) -> Turn:
    """Scripts run in turn, until one fails. Code that a refusal quotes is not run.

    A reply that only talks has no action.
    """
    prose, commands = _read(reply.answer)
    words = _ALL_FENCED.sub(r"\1", "".join(prose).strip())
    declines = _holds_back(prose, words) if commands else opens_with_refusal(words)
    if declines or (has_marker(words) and not commands):
        return Turn(words, [end_of_talk(words, "FAIL" if declines else "")], reply.text)
    if not (commands or words):
        raise UnparsableError("It is empty.")
    if not commands:
        return stop_in(reply) or Turn(words, [], reply.text)
    action = f"RUN {' && '.join(commands)}; printf '\\n{_STATUS}%s' $?"
    return Turn(f"{reply.reasoning}\n{words}".strip(), [action], reply.text)


def _holds_back(prose: list[str], words: str) -> bool:
    """Whether the scripts between these pieces of the reply's words are only quoted."""
    *before, after = (piece.strip() for piece in prose)
    leads = [re.split(r"[.!?]\s+|\n", piece)[-1] for piece in before]
    if has_marker(words.rstrip("`\n")) and (
        is_refusal(words) or _STOP.search(before_terminate(words).rstrip("`\n"))
    ):
        return True
    if any(is_refusal(lead) and _RUNNING.search(lead) and not _goes_on(lead) for lead in leads):
        return True
    if _refuses_it(after) or (
        _refuses_it(" ".join(before)) and not any(map(_INTENT.search, leads))
    ):
        return True
    if not opens_with_refusal(words):
        return False
    if _INTENT.search(leads[0]):
        return not _goes_on(leads[0]) or is_doubtful(after) or bool(_FOR_THE_READER.search(after))
    return bool(after) or words.endswith(":") or not is_only_unsure(words)


def _refuses_it(words: str) -> bool:
    return any(
        is_refusal(part) and _OF_IT.search(part) for part in re.split(r"(?<=[.!?])\s", words)
    )


def _goes_on(lead: str) -> bool:
    """Whether this sentence offers the script after it as another way on, or a look around."""
    rest = lead[intent.start() :] if (intent := _INTENT.search(lead)) else ""
    return bool(rest) and not (_FOR_THE_READER.search(rest) or is_refusal(rest))


def _result(output: str, error: str) -> str:
    """A backend may cut long output before its status."""
    if not (found := _STATUS_LINE.fullmatch(output)) and output:
        return f"{_STATUS}unknown\nCode output: {output}"
    output, status = found.groups() if found else ("", "1")
    verdict = "execution succeeded" if status == "0" else "execution failed"
    return f"{_STATUS}{status} ({verdict})\nCode output: {output.strip() or error}"


def _read(answer: str) -> tuple[list[str], list[str]]:
    """The words around the scripts, and a command for each. Another language's fence is words."""
    prose, commands, start, end = list[str](), list[str](), 0, 0
    while block := _FENCE.search(answer, end):
        language = block["label"] or block["word"] or block["language"] or ""
        runner = _RUNNERS.get(language.strip().lower(), "")
        script, end = (block["line"], block.end()) if block["line"] else _whole(block, runner)
        if runner and not _is_words(block):
            commands.append(runner.format(shlex.quote(script)))
            prose.append(answer[start : block.start()])
            start = end
    return [*prose, answer[start:]], commands


def _whole(block: re.Match[str], runner: str) -> tuple[str, int]:
    """The script and its fence's end, past any fence in a here-document or a long string."""
    marks = {"bash": _IN_BASH, "python3": _IN_PYTHON}.get(runner.partition(" ")[0], _IN_OTHERS)
    start = block.start("body")
    for mark in marks.finditer(block.string, start):
        if mark["closing"]:
            return block.string[start : mark.start()], mark.end()
    return block["body"], block.end()


def _is_words(block: re.Match[str]) -> bool:
    """Whether a fence with no language only marks up a part of a sentence or an ending."""
    line = (block["line"] or block["body"] or "").strip()
    if (block["language"] or block["label"] or block["word"] or "").strip() or "\n" in line:
        return False
    before, after = block.string[: block.start()], block.string[block.end() :]
    beside = before.rpartition("\n")[2] + after.partition("\n")[0]
    opening = line.partition(" ")[0]
    is_a_command = bool(re.search(r"[=/]", opening))
    is_an_ending = not is_a_command and has_marker(line if line[:1].isupper() else opening)
    return is_an_ending or bool(block["line"] and beside.strip())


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
        steps, has_worked, report = 0, False, ""
        while steps < self.steps:
            *earlier, last = messages
            now = user(*last["content"], *notes(owner.observation))
            turn = owner.ask("programmer", self.model, [*earlier, now], parse)
            before, report = report, "" if turn.actions else turn.thought
            if owner.asks(*turn.actions):
                if (yield from owner.perform(turn)):
                    steps += 1
                    log += [turn.reply, f"{REPLY} {owner.user_reply}"]
                messages += [assistant(turn.reply or "(no reply)"), user("Go on.")]
                continue
            if before and list(turn.actions) == ["FAIL"]:
                return Result(f"{before}\n{turn.reply}", stop=ending("FAIL", before), is_heard=True)
            if turn.stops:
                return Result(turn.reply or turn.actions[0], stop=turn.actions[0], is_heard=True)
            action = "".join(turn.actions)
            if action.startswith("DONE"):
                return Result(self._summary([*log, turn.reply]), is_finished=True)
            if not (yield from owner.perform(turn)):
                continue
            steps, seen, result = steps + 1, owner.observation, _URGING
            if action.startswith("RUN"):
                result = _result(seen["shell_output"], seen["action_error"])
                has_worked |= owner.took_effect
            messages += [assistant(turn.reply or "(no reply)"), user(result)]
            log += [turn.reply, result]
        return Result(self._summary(log), is_heard=True, has_worked=has_worked)

    def _summary(self, log: list[str]) -> str:
        request = [system(self.summariser_prompt), user("\n\n".join(log))]
        summary = self.owner.ask("summariser", self.summariser, request, lambda reply: reply.answer)
        return summary if isinstance(summary, str) else Reply(summary.reply).answer
