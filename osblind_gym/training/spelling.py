"""Finds the options of the `passages` space that do what a reference solution's action does."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence

from osblind_gym.errors import AgentError
from osblind_gym.interface.actions import Action, Command
from osblind_gym.moves import Move
from osblind_gym.numeric.features import shape_of
from osblind_gym.numeric.memory import STOCK
from osblind_gym.numeric.options import TYPING, Option

Offered = Callable[[], Sequence[Option | None]]
"""The options of the moment, which change with each number that is taken."""

_WRITE = "pyautogui.write("
_SCROLL = re.compile(r"(pyautogui\.scroll\(-?)\d+")


def without_distance(code: str) -> str:
    """A solution scrolls again if the distance was not the one that it wanted."""
    return _SCROLL.sub(r"\1", code)


def numbers(
    action: Action, offered: Offered, cues: Sequence[str], coming: Move | None
) -> Iterator[int]:
    """A stop quotes the last of the `cues` that it can. A scroll may be for the `coming` move."""
    reaching = [
        (option.text == coming.name, number)
        for number, option in _among(offered, "reach")
        if coming and (option.code, option.role) == (action.body.strip(), coming.role)
        if coming.name in option.text
    ]
    if reaching:
        yield max(reaching)[1]
    elif action.command in (Command.ASK, Command.FAIL):
        quotes = (
            n for cue in reversed(cues) for n, o in _among(offered, "quote") if _holds(o, cue)
        )
        yield next(quotes, next(_among(offered, "ASK"))[0])
    elif action.command is not Command.INPUT:
        yield next(_among(offered, str(action.command)))[0]
    else:
        yield from _doing([*map(ast.unparse, ast.parse(action.body).body)], offered)


def _doing(calls: list[str], offered: Offered) -> Iterator[int]:
    while calls:
        wanted, best = [*map(without_distance, calls)], (0, 0, False)
        for number, option in enumerate(offered()):
            if option and option.kind not in ("quote", "reach"):
                own = [*filter(None, without_distance(option.code).split("; "))]
                types = option.kind in TYPING
                writes = "".join(calls[len(own) :][:1]).startswith(_WRITE)
                if own == wanted[: len(own)] and (writes or not types):
                    best = max(best, (len(own) + types, -number, types))
        length, number, types = best
        if not length:
            raise AgentError(f"No option does {calls[0]}.")
        yield -number
        if types:
            yield from _typing(ast.literal_eval(calls[length - 1][len(_WRITE) : -1]), offered)
        del calls[:length]


def _typing(text: str, offered: Offered) -> Iterator[int]:
    """Text that cannot be spelt may be the solution's own words. The verdict shows if it was."""
    pieces = {option.text: option for _, option in _among(offered, "piece")}
    stand_in = STOCK[-1] if shape_of(text.strip()) == shape_of(STOCK[-1]) else STOCK[0]
    # A name that follows a sentence's first word is one piece with it.
    led = (piece for piece in pieces if piece.istitle() and piece.partition(" ")[2] == text)
    for piece in _spelt(_squeezed(text), pieces) or [next(led, stand_in)]:
        found = [number for number, option in _among(offered, "piece") if option.text == piece]
        if not found:
            raise AgentError("The text has too many pieces.")
        yield found[0]
    yield next(_among(offered, "submit" if text.endswith("\n") else "end"))[0]


def _spelt(text: str, pieces: dict[str, Option]) -> list[str]:
    """The fewest pieces that give this text, or none."""
    squeezed = {_squeezed(piece): piece for piece in reversed(pieces) if _squeezed(piece) in text}
    best: dict[int, list[str]] = {0: []}
    for start in range(len(text)):
        for letters, piece in squeezed.items() if start in best else ():
            if text.startswith(letters, start):
                end, longer = start + len(letters), [*best[start], piece]
                best[end] = min(best.get(end, longer), longer, key=len)
    return best.get(len(text), [])


def _among(offered: Offered, kind: str) -> Iterator[tuple[int, Option]]:
    return ((n, option) for n, option in enumerate(offered()) if option and option.kind == kind)


def _holds(option: Option, cue: str) -> bool:
    own, wanted = _squeezed(option.text), _squeezed(cue)
    return wanted in own or (own in wanted and 2 * len(own) > len(wanted))


def _squeezed(text: str) -> str:
    return "".join(text.replace("'", "").split())
