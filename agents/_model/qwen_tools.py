"""Qwen's function calling as plain text, which EvoCUA and JEDI's grounder speak."""

import json
import re
from typing import Any

from osblind_gym.agents._model.turns import UnparsableError

MAX_CALLS = 20

_START = re.compile(r'\{\s*"(?:name|arguments|action)"')
_FIELDS = {
    "action": r'"(\w+)"',
    "coordinate": r"[\[(]\s*(-?\d{1,9}(?:\.\d+)?\s*,\s*-?\d{1,9}(?:\.\d+)?)",
    "keys": r'\[((?:\s*"(?:[^"\\]|\\.)*"\s*,?)+)',
    "text": r'"(.*?)"\s*(?:,\s*"\w+"\s*:|\}|$)',
    "pixels": r'"?(-?\d{1,9})',
    "status": r'"(\w+)"',
}


def tool_calls(text: str) -> list[dict[str, Any]]:
    """The arguments of each call, with its tags or without."""
    calls, position = list[dict[str, Any]](), 0
    while (start := _START.search(text, position)) and len(calls) < MAX_CALLS:
        try:
            call, position = json.JSONDecoder(strict=False).raw_decode(text, start.start())
            arguments = call.get("arguments", call)
            arguments = json.loads(arguments) if isinstance(arguments, str) else arguments
        except (ValueError, RecursionError):
            piece = re.split("</?tool_call>|⚗", text[start.start() :], maxsplit=1)[0]
            arguments, position = _salvaged(piece), start.start() + len(piece)
        if isinstance(arguments, dict) and arguments:
            calls.append(arguments)
    if not calls:
        raise UnparsableError("It has no tool call.")
    return calls


def _salvaged(piece: str) -> dict[str, Any]:
    """The fields that can be read from broken JSON."""
    arguments: dict[str, Any] = {}
    for name, pattern in _FIELDS.items():
        if match := re.search(rf'"{name}"\s*:\s*{pattern}', piece, re.DOTALL):
            try:
                listed = json.loads(f"[{match[1].rstrip(', ')}]")
            except ValueError:
                listed = [match[1].replace("\\n", "\n")]
            is_text = name in ("action", "text", "status")
            scalar = match[1].replace("\\n", "\n") if is_text else listed[0]
            arguments[name] = listed if name in ("coordinate", "keys") else scalar
    return arguments
