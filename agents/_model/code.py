"""Reads the Python that models write, and writes pyautogui calls. None of it is ever run."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from osblind_gym.agents._model.frames import Frame
from osblind_gym.agents._model.turns import UnparsableError

MAX_CODE_LENGTH = 50_000

_FENCE = re.compile(r"```([\w+-]*)[ \t]*\n(.*?)```[ \t]*$", re.DOTALL | re.MULTILINE)
_CLICKS = "click leftClick rightClick middleClick doubleClick tripleClick mouseDown mouseUp".split()
# Where x stands among each function's arguments.
_POINTS = dict.fromkeys((*_CLICKS, "moveTo", "dragTo"), 0) | dict.fromkeys(
    ("scroll", "vscroll", "hscroll"), 1
)
_PLUS = r"(?<=[^+])\+(?=.)"
_OFFSETS = ("move", "moveRel", "drag", "dragRel")
_X_NAMES = {
    "prior": "pageup",
    "next": "pagedown",
    "equal": "=",
    "semicolon": ";",
    "apostrophe": "'",
    "grave": "`",
    "backslash": "\\",
    "bracketleft": "[",
    "bracketright": "]",
    "super": "win",
    "control": "ctrl",
}


def fences(text: str) -> list[tuple[str, str]]:
    """The language and the code of each."""
    return [(language.lower(), code.strip("\n")) for language, code in _FENCE.findall(text)]


def before_last_fence(text: str) -> str:
    return text[: [match.start() for match in _FENCE.finditer(text)][-1]]


def parsed(code: str) -> ast.Module:
    if len(code) > MAX_CODE_LENGTH:
        raise UnparsableError(f"The code is longer than {MAX_CODE_LENGTH} characters.")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code.strip())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise UnparsableError("The code is not valid Python.") from None


def literal(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, RecursionError, MemoryError):
        raise UnparsableError("An argument is not a plain value.") from None


def arguments(call: ast.Call) -> tuple[list[Any], dict[str, Any]]:
    return list(map(literal, call.args)), {k.arg or "": literal(k.value) for k in call.keywords}


def calls_in(module: ast.Module, owner: str) -> list[tuple[str, ast.Call]]:
    """The calls of `owner.name(...)`, with their names, in the order of the text."""
    found = [
        (node.func.attr, node)
        for node in ast.walk(module)
        if isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and isinstance(node.func.value, ast.Name)
        and node.func.value.id == owner
    ]
    return sorted(found, key=lambda item: (item[1].lineno, item[1].col_offset))


def unparsed(module: ast.Module) -> str:
    if not any(isinstance(node, ast.Call) for node in ast.walk(module)):
        raise UnparsableError("The code calls nothing.")
    try:
        return ast.unparse(module)
    except (RecursionError, ValueError):
        raise UnparsableError("The code is nested too deeply.") from None


def rescale(module: ast.Module, frame_for: Callable[[Any, Any], Frame]) -> None:
    """Moves every position to the screen's frame. Amounts of scrolling stay as they are."""
    for name, call in calls_in(module, "pyautogui"):
        if name in _OFFSETS:
            if pair := take_point(call, 0, ("xOffset", "yOffset")):
                put_point(call, 0, frame_for(*pair).offset(*pair))
        elif name in _POINTS and (pair := take_point(call, _POINTS[name])):
            put_point(call, _POINTS[name], frame_for(*pair).point(*pair))


def take_point(call: ast.Call, place: int, names: Sequence[str] = ("x", "y")) -> list[Any]:
    """Removes a call's position, whether it is given by name, in order or as a pair."""
    if len(call.args) < place:
        call.args += [k.value for k in call.keywords if k.arg == "clicks"]
        call.keywords = [k for k in call.keywords if k.arg != "clicks"]
    values = list(map(literal, call.args[place : place + 2]))
    values += [literal(k.value) for name in names for k in call.keywords if k.arg == name]
    if len(values) == 1 and isinstance(values[0], list | tuple):
        values = list(values[0])
    if values and len(values) != 2:
        raise UnparsableError("A position is two numbers.")
    del call.args[place : place + 2]
    call.keywords = [k for k in call.keywords if k.arg not in names]
    return values


def put_point(call: ast.Call, place: int, point: Iterable[float]) -> None:
    call.args[place:place] = map(ast.Constant, point)


def key(name: object) -> str:
    """An X11 or DOM key name, as pyautogui has it."""
    plain = re.sub(r"^kp_|^arrow|_[lr]$", "", str(name).strip().lower()) or " "
    return _X_NAMES.get(plain, plain.replace("_", "") or plain)


def chord(names: object) -> list[str]:
    """From `ctrl+s` or a list."""
    if isinstance(names, str):
        names = [names] if names else []
    if not isinstance(names, list | tuple):
        raise UnparsableError("Keys are text, or a list.")
    return [key(part) for name in names for part in re.split(_PLUS, str(name))]


def hotkey(names: object) -> str:
    if not (keys := chord(names)):
        raise UnparsableError("No key is named.")
    return f"pyautogui.hotkey({', '.join(map(repr, keys))})"


def holding(names: object, code: str) -> str:
    keys = chord(names or [])
    downs = [f"pyautogui.keyDown({name!r})" for name in keys]
    return "\n".join([*downs, code, *(f"pyautogui.keyUp({name!r})" for name in reversed(keys))])


def write(text: object) -> str:
    if not isinstance(text, str | int | float):
        raise UnparsableError("There is no text to type.")
    return f"pyautogui.write({str(text)!r})"


def scroll(direction: object, amount: float, at: str = "") -> str:
    signs = {"up": 1, "right": 1, "down": -1, "left": -1}
    if not isinstance(direction, str) or (direction := direction.lower()) not in signs:
        raise UnparsableError("The direction is up, down, left or right.")
    function = "scroll" if direction in ("up", "down") else "hscroll"
    return f"pyautogui.{function}({', '.join(filter(None, (str(signs[direction] * amount), at)))})"
