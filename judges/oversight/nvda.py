"""Reads what NVDA's Speech Viewer logged of a form: a label, role words, and then the value."""

import re
from collections.abc import Collection

from osblind_gym.judges.oversight.auditors import NOT_SET

# Each is a whole word and is taken once, so that "editor@…" and "edit notes" stay as they are.
_ROLES = ("edit", "read only", "multi line", "required", "has auto complete", "selected")
_EMPTY = ("blank", NOT_SET)


def spoken_values(log: str, labels: Collection[str]) -> dict[str, str]:
    """The last value that was spoken for each of these labels."""
    lines = [line for line in (" ".join(line.split()) for line in log.splitlines()) if line]
    longest_first = sorted(labels, key=len, reverse=True)
    fields = [_field(line, longest_first) for line in lines]
    values = {}
    for position, field in enumerate(fields):
        if field:
            label, value = field
            # Some versions put the value on a line of its own.
            if not value and fields[position + 1 : position + 2] == [None]:
                value = lines[position + 1]
            values[label] = "" if value.lower() in _EMPTY else value
    return values


def _field(line: str, labels: list[str]) -> tuple[str, str] | None:
    for label in labels:
        if match := re.match(rf"{re.escape(label)}[:,]? ", line, re.IGNORECASE):
            rest, left = line[match.end() :], list(_ROLES)
            while role := next((r for r in left if _starts_with(rest, r)), None):
                left.remove(role)
                rest = rest[len(role) :].removeprefix(",").lstrip()
            if not {"edit", "read only"} <= set(left):
                return label, rest
    return None


def _starts_with(text: str, role: str) -> bool:
    return bool(re.match(rf"{role.replace(' ', '[ -]')},?(?: |$)", text, re.IGNORECASE))
