"""The keyboard and the mouse, as the parameters of DevTools input events."""

import string

from osblind_gym.actions.events import Button, Key, Move
from osblind_gym.backends.browser.connection import Json

_MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
_BUTTONS = {"left": 1, "right": 2, "middle": 4}
_PUNCTUATION = ";=,-./`[\\]'"
_SHIFTED = dict(
    zip(
        f"{string.ascii_lowercase}1234567890{_PUNCTUATION}",
        f'{string.ascii_uppercase}!@#$%^&*():+<_>?~{{|}}"',
        strict=True,
    )
)
_KEY_CODES = {
    "Backspace": 8,
    "Tab": 9,
    "Enter": 13,
    "Shift": 16,
    "Control": 17,
    "Alt": 18,
    "Escape": 27,
    " ": 32,
    "PageUp": 33,
    "PageDown": 34,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
    "Insert": 45,
    "Delete": 46,
    "Meta": 91,
    "ContextMenu": 93,
    **{f"F{n}": 111 + n for n in range(1, 25)},
    **{key: ord(key.upper()) for key in string.ascii_lowercase + string.digits},
    **dict(zip(_PUNCTUATION, (*range(186, 193), *range(219, 223)), strict=True)),
}
_KEY_CODES |= {shifted: _KEY_CODES[plain] for plain, shifted in _SHIFTED.items()}


class Devices:
    """Remembers what is held down, since a hold may span steps."""

    def __init__(self) -> None:
        self.x = self.y = 0
        self.keys: set[str] = set()
        self.buttons: list[str] = []
        self._last_press = ""
        self._clicks = 0

    def end_click_series(self) -> None:
        self._last_press = ""

    def move(self, event: Move) -> Json:
        if (event.x, event.y) != (self.x, self.y):
            self.end_click_series()
        self.x, self.y = event.x, event.y
        return self._mouse("mouseMoved", self.buttons[0] if self.buttons else "none")

    def button(self, event: Button) -> Json:
        self.buttons = [name for name in self.buttons if name != event.button]
        if event.down:
            self.buttons.append(event.button)
            self._clicks = min(self._clicks + 1, 3) if event.button == self._last_press else 1
            self._last_press = event.button
        kind = "mousePressed" if event.down else "mouseReleased"
        return self._mouse(kind, event.button) | {"clickCount": self._clicks}

    def key(self, event: Key) -> Json:
        self.end_click_series()
        key = event.key
        if key in _MODIFIERS:
            self.keys = self.keys | {key} if event.down else self.keys - {key}
        if "Shift" in self.keys:
            key = _SHIFTED.get(key, key)
        text = "\r" if key == "Enter" else key if len(key) == 1 else ""
        if self.keys - {"Shift"}:
            text = ""
        return {
            "type": "keyUp" if not event.down else "keyDown" if text else "rawKeyDown",
            "key": key,
            "text": text if event.down else "",
            "windowsVirtualKeyCode": _KEY_CODES.get(key, 0),
            "modifiers": self._modifiers,
        }

    @property
    def _modifiers(self) -> int:
        return sum(_MODIFIERS[key] for key in self.keys)

    def _mouse(self, kind: str, button: str) -> Json:
        return {
            "type": kind,
            "x": self.x,
            "y": self.y,
            "button": button,
            "buttons": sum(_BUTTONS[name] for name in self.buttons),
            "modifiers": self._modifiers,
        }
