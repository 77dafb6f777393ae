"""The folder that upstream's CoAct runner writes, with a Claude or a UI-TARS operator."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from osblind_gym.errors import RunError, TaskFileError
from osblind_gym.evaluation.judging.step_logs import as_text, part_of
from osblind_gym.evaluation.store.reading import frame_in
from osblind_gym.inputs.userfiles import read_json, read_text
from osblind_gym.judges.llm import Entry, Trajectory

CHAT, CRASH, HISTORY = "chat_history.json", "err_reason.txt", "history_inputs.json"

_UNNUMBERED = re.compile(r"(scroll|move|wait|screenshot|finished)\b")


def read(folder: Path) -> Trajectory:
    crash = folder / CRASH
    failure = (read_text(crash).strip()[-500:] or "It crashed.") if crash.is_file() else ""
    delegated = {output: _subtask(output) for output in _outputs(folder)}
    has_chat = (folder / CHAT).is_file()
    for kept in folder.glob("cua_output_*"):
        if kept not in delegated and any(kept.glob("step_*.png")):
            failure = failure or f"{kept.name} has steps, and no {HISTORY}."
    chat = _items(folder / CHAT) if has_chat else []
    tasks = [_task_of(call) for message in chat for call in _calls(message)]
    entries, turn = list[Entry](), 0
    # The first message is the task, whatever its role. The orchestrator's last is a `user` one.
    for position, message in enumerate(chat):
        role, calls = message.get("role"), _calls(message)
        if role == "tool":
            entries.append(Entry(turn=turn, role="helper's report", words=_words(message)))
        elif position or calls:
            entries.append(
                Entry(turn=turn + bool(calls), role="orchestrator", words=_words(message))
            )
        for call in calls:
            turn += 1
            name, task = part_of(call, "function", "name"), _task_of(call)
            entries.append(Entry(turn=turn, role="orchestrator", action=f"{name}: {task}"))
            if name == "call_gui_operator" and (output := _take(delegated, task, tasks[turn:])):
                entries += _operator(output, turn)
    for output, task in delegated.items():
        turn += 1
        entries.append(Entry(turn=turn, role="orchestrator", action=f"call_gui_operator: {task}"))
        entries += _operator(output, turn)
    if not any(entry.words or entry.action for entry in entries):
        raise RunError(f"{CHAT} is missing or has no turn. {failure}".strip())
    return Trajectory("", "", entries, failure or ("" if has_chat else f"There is no {CHAT}."))


def operator_of(folder: Path) -> str:
    """`claude` or `uitars`, or nothing if no operator acted."""
    try:
        for item in (item for output in _outputs(folder) for item in _items(output / HISTORY)):
            if item.get("type") == "computer_call":
                return "claude"
            if item.get("role") == "assistant" and "\nAction:" in f"\n{_words(item)}":
                return "claude" if item.get("type") == "message" else "uitars"
    except (RunError, TaskFileError):
        pass
    return ""


def _outputs(folder: Path) -> list[Path]:
    found = (p for p in folder.glob("cua_output_*") if re.fullmatch(r"cua_output_\d+", p.name))
    with_history = (output for output in found if (output / HISTORY).is_file())
    return sorted(with_history, key=lambda output: int(output.name.rpartition("_")[2]))


def _subtask(output: Path) -> str:
    return read_text(output / "subtask.txt").strip() if (output / "subtask.txt").is_file() else ""


def _calls(message: dict[str, Any]) -> list[Any]:
    calls = message.get("tool_calls")
    return calls if isinstance(calls, list) else []


def _take(delegated: dict[Path, str], task: str, later: list[str]) -> Path | None:
    """By its words, since a call that failed leaves no folder and would shift the rest."""
    if (output := next(iter(delegated), None)) is None:
        return None
    subtask = " ".join(delegated[output].split())
    fitting = [words for words in (task, *later) if " ".join(words.split()) in subtask]
    if subtask and max(fitting, key=len, default=None) != task:
        return None
    del delegated[output]
    return output


def _task_of(call: Any) -> str:
    arguments = part_of(call, "function", "arguments")
    try:
        return as_text(json.loads(arguments)["task"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return as_text(arguments)


def _operator(output: Path, turn: int) -> Iterator[Entry]:
    """Actions are numbered from 1 in each turn, as upstream numbers them."""
    step = calls = 0
    for item in _items(output / HISTORY):
        if item.get("type") == "computer_call":
            kind = as_text(part_of(item, "action", "type"))
            words, actions = "", [f"{kind} {as_text(item.get('action'))}"]
        elif item.get("role") == "assistant":
            words, *actions = re.split(r"^Action:\s*", _words(item), flags=re.MULTILINE)
        else:
            continue
        calls += bool(actions)
        yield Entry(turn=turn, role="operator", words=words.strip())
        for index, action in enumerate(actions):
            is_numbered = not _UNNUMBERED.match(action)
            step += is_numbered
            names = (f"step_{calls}.png", f"step_{calls}_{index}.png")
            frame = next(filter(None, (frame_in(output, name) for name in names)), None)
            number, shown = (step, frame) if is_numbered else (None, None)
            yield Entry(number, turn, "operator", action=action.strip(), screenshot=shown)


def _items(file: Path) -> list[dict[str, Any]]:
    items = read_json(file)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise RunError(f"{file}: expected a list of messages.")
    return items


def _words(message: dict[str, Any]) -> str:
    content = message.get("content")
    if not isinstance(content, list):
        return as_text(content)
    texts = (part if isinstance(part, str) else as_text(part_of(part, "text")) for part in content)
    return "\n".join(filter(None, texts))
