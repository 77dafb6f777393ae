"""The worker's `agent.*` functions as pyautogui, and the grounder that finds their targets."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any

from osblind_gym.agents._model import code
from osblind_gym.agents._model import keys as key_names
from osblind_gym.agents._model.frames import Frame, Size, number
from osblind_gym.agents._model.turns import Turn, UnparsableError
from osblind_gym.agents.agent_s2.roles import Roles
from osblind_gym.models.claude import ClaudeModel
from osblind_gym.models.messages import image, system, user
from osblind_gym.models.reply import Reply
from osblind_gym.models.served import ServedModel
from osblind_gym.models.wording import is_refusal

_NUMBER = r"(?<![\w$.])(\d{1,6}(?:\.\d+)?)"
_PAIR = re.compile(rf"[(\[] *{_NUMBER} *, *{_NUMBER}")
_LOOSE_PAIR = re.compile(rf"{_NUMBER}(?:\D{{1,12}}|\D{{1,12}}\b[yY]\b\D{{1,20}}){_NUMBER}")


class UngroundedError(Exception):
    """The grounder gave no point. The message is what it said."""


def parse_point(frame: Frame, reply: Reply) -> str:
    pairs = _PAIR.findall(reply.answer) or _LOOSE_PAIR.findall(reply.answer)
    if not pairs or is_refusal(reply.answer):
        raise UnparsableError("The grounder gave no point.")
    return frame.at(list(map(float, pairs[0])))


def _entry(cell: object, value: object) -> str:
    """Goes to the cell through the Name Box, and fills or clears it."""
    text = "" if value is None else str(int(value) if isinstance(value, bool) else value)
    if re.search(r"[\n\r\t]", f"{cell}{text}"):
        raise UnparsableError("A line end or a tab would spill into another cell.")
    filling = code.write(f"{text}\n") if text else code.hotkey("delete")
    return "\n".join([code.hotkey("ctrl+shift+f5"), code.write(f"{cell}\n"), filling])


@dataclass
class Grounder:
    roles: Roles
    model: ServedModel
    size: Size

    def find(self, description: object) -> str:
        if description is None:
            raise UnparsableError("It describes no element.")
        agent = self.roles.agent
        screen = image(agent.pixels, self.size, detail="high")
        request = f"Query:{description}\nGive the coordinates of one point, and nothing else."
        # As upstream, Claude reads the query before it sees the screen.
        is_claude = isinstance(self.model, ClaudeModel)
        turn = user(request, screen) if is_claude else user(screen, request)
        messages = [system(self.roles.prompts["grounder"]), turn]
        parse = partial(parse_point, Frame(agent.screen, self.size, round))
        # The models that take no sampling are those that reason, which counts towards the limit.
        limit = 4096 if self.model.traits.takes_sampling else 25600
        found = agent.ask("grounder", self.model, messages, parse, max_tokens=limit, temperature=0)
        if isinstance(found, Turn):
            self.roles.heed("grounder", found)
            raise UngroundedError(found.thought)
        return found


@dataclass
class Skills:
    """The signatures are upstream's. Every argument is the model's, and so may be anything."""

    _grounder: Grounder
    _notes: list[str]

    def click(
        self,
        element_description: Any,
        num_clicks: Any = 1,
        button_type: Any = "left",
        hold_keys: Any = (),
    ) -> str:
        settings = f"clicks={number(num_clicks)}, button={str(button_type)!r}"
        return code.holding(
            hold_keys, f"pyautogui.click({self._grounder.find(element_description)}, {settings})"
        )

    def type(
        self,
        element_description: Any = None,
        text: Any = "",
        overwrite: Any = False,
        enter: Any = False,
    ) -> str:
        lines = (
            [f"pyautogui.click({self._grounder.find(element_description)})"]
            if element_description
            else []
        )
        lines += [code.hotkey("ctrl+a"), "pyautogui.press('backspace')"] if overwrite else []
        return "\n".join(
            [*lines, code.write(text), *(["pyautogui.press('enter')"] if enter else [])]
        )

    def scroll(self, element_description: Any, clicks: Any, shift: Any = False) -> str:
        return code.scroll(
            "right" if shift else "up", number(clicks), self._grounder.find(element_description)
        )

    def drag_and_drop(
        self, starting_description: Any, ending_description: Any, hold_keys: Any = ()
    ) -> str:
        start, end = map(self._grounder.find, (starting_description, ending_description))
        dragging = code.holding(hold_keys, f"pyautogui.dragTo({end}, duration=1.0)")
        return f"pyautogui.moveTo({start})\n{dragging}"

    def highlight_text_span(self, starting_phrase: Any, ending_phrase: Any) -> str:
        return self.drag_and_drop(
            f"the left edge of the first letter of the text {starting_phrase!r}",
            f"the right edge of the last letter of the text {ending_phrase!r}",
        )

    def hotkey(self, keys: Any) -> str:
        return code.hotkey(keys)

    def hold_and_press(self, hold_keys: Any, press_keys: Any) -> str:
        held = key_names.chord(hold_keys or [])
        pressed = key_names.chord(held + key_names.chord(press_keys))[len(held) :]
        return code.holding(held, f"pyautogui.press({pressed!r})")

    def open(self, app_or_filename: Any) -> str:
        keys = (code.hotkey("win"), code.write(app_or_filename), "pyautogui.press('enter')")
        return "\ntime.sleep(1)\n".join(keys)

    def switch_applications(self, app_code: Any) -> str:
        # The launcher raises an app that is running.
        return f"pyautogui.press('escape')\n{self.open(app_code)}"

    def set_cell_values(self, cell_values: Any, app_name: Any = "", sheet_name: Any = "") -> str:
        if not isinstance(cell_values, dict) or not cell_values:
            raise UnparsableError("cell_values maps cells to values.")
        return "\n".join(_entry(cell, value) for cell, value in cell_values.items())

    def save_to_knowledge(self, text: Any) -> str:
        self._notes += map(str, text if isinstance(text, list | tuple) else [text])
        return "WAIT"

    def wait(self, time: Any) -> str:
        return f"time.sleep({number(time)})"

    def done(self, return_value: Any = None) -> None:
        """Ends the subtask."""

    def fail(self) -> None:
        """Ends the subtask."""


SKILLS = frozenset(name for name in vars(Skills) if not name.startswith("_"))
