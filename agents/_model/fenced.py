"""Replies that think in prose and then act in one fence, as JEDI's planner and `chat` do."""

import re

from osblind_gym.agents._model import code
from osblind_gym.agents._model.turns import UnparsableError, closing, ending, finished

_WORD = re.compile(r"(?:#.*\n|\s)*+(WAIT|DONE|FAIL|ASK)\b(?![(=])[:.]?(?s:(.*))", re.IGNORECASE)
_BARE = re.compile(
    r"(?:^|(?<=>))(?:Action: *)?(?=pyautogui\.|(?:WAIT|DONE|FAIL|ASK)\b)", re.MULTILINE
)


def split(text: str) -> tuple[str, str]:
    """The thought and the action. Small models leave the fence out."""
    reasoned = re.search(r"</(think|thought)>", text)
    if blocks := code.fences(text):
        words, action = code.before_last_fence(text), blocks[-1][1]
    elif bare := _BARE.search(text, reasoned.end() if reasoned else 0):
        words, action = text[: bare.start()], text[bare.end() :].strip("`\n ")
    else:
        raise UnparsableError("It has no action.")
    return plain(words), action


def plain(thought: str) -> str:
    return re.sub(
        r"</?(thought|think)>|^(Thought|Action): *", "", thought, flags=re.MULTILINE
    ).strip()


def special(action: str, thought: str) -> str:
    """`WAIT`, `DONE`, `FAIL` or `ASK` in any case, or nothing if the action is code."""
    if not (match := _WORD.fullmatch(action)):
        return ""
    word, message = match[1].upper(), match[2].strip()
    thought = f"{thought}\n{action[: match.start(1)].replace('#', '').strip()}".strip()
    if word == "DONE":
        return closing(f"DONE: {message}") if message else finished(thought)
    return word if word == "WAIT" else ending(word, message or thought)
