"""The steps of a reference solution. Each finds its target in the tree, as an agent would."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from osblind_gym.errors import AgentError
from osblind_gym.interface.tree import UNREAD, Node


@dataclass(frozen=True, slots=True)
class Move:
    """One step of a solution. Its `thought` is the comment above its action.

    A `Solution` is an iterator of moves. A workflow's `Route` may also have the `Pause` that
    `consider` returns.
    """

    thought: str
    code: Callable[[str], str]
    """Makes the action from the target's position, given as `x, y`."""
    role: str = ""
    name: str = ""
    sought: str = ""
    is_optional: bool = False
    """Whether it takes no step, and is no error, where the screen lacks its target."""

    def action(self, nodes: Sequence[Node]) -> tuple[str, bool]:
        """The next action, if any, and whether it makes the move or only scrolls towards it."""
        if self.sought:
            code = _scroll_to_text(nodes, self.sought)
            return code and f"# {self.thought}\n{code}", not code
        if not self.role:
            return f"# {self.thought}\n{self.code('')}", True
        if self.is_optional and not self._matches(nodes):
            return "", True
        index = self._find(nodes)
        if "offscreen" in nodes[index].states:
            return f"# The {self.role} is out of view.\n{scroll_to(nodes, index)}", False
        return f"# {self.thought}\n{self.code(_at(nodes[index]))}", True

    def _matches(self, nodes: Sequence[Node]) -> list[int]:
        return [
            index
            for index, node in enumerate(nodes)
            if node.role == self.role and self.name in node.name and "covered" not in node.states
        ]

    def _find(self, nodes: Sequence[Node]) -> int:
        if not (found := self._matches(nodes)):
            raise AgentError(f"The screen has no {self.role} named {self.name!r}.")
        return min(found, key=lambda index: (nodes[index].name != self.name, -index))


Solution = Iterator[Move]
_SCROLLERS = ("document", "listbox", "log", "grid", "tree", "desktop")


def optional(moves: Iterable[Move]) -> Solution:
    """The same moves, each of which is skipped where the screen lacks its target."""
    return (replace(move, is_optional=True) for move in moves)


def click(role: str, name: str, thought: str) -> Move:
    """Clicks the node with this name, or failing that one whose name contains it.

    The usual roles are `button`, `link`, `checkbox`, `radio`, `tab` and `menuitem`. To choose from
    a drop-down list, click its `combobox` and then the `option`.
    """
    return Move(thought, lambda at: f"pyautogui.click({at})", role, name)


def double_click(role: str, name: str, thought: str) -> Move:
    """As `click`, twice. It opens a file, whose role is `option`."""
    return Move(thought, lambda at: f"pyautogui.doubleClick({at})", role, name)


def fill(name: str, text: str, thought: str) -> Move:
    """Clicks the text box with this name, and types. A newline is Enter."""

    def code(at: str) -> str:
        return f"pyautogui.click({at}); pyautogui.write({text!r})"

    return Move(thought, code, "textbox", name)


def type_over(name: str, text: str, thought: str) -> Move:
    """Types over all that a text box holds."""

    def code(at: str) -> str:
        return f"pyautogui.click({at}); pyautogui.hotkey('ctrl', 'a'); pyautogui.write({text!r})"

    return Move(thought, code, "textbox", name)


def enter_cell(address: str, text: str, thought: str) -> Move:
    """Sets a cell of the open spreadsheet, such as `B4`."""

    def code(at: str) -> str:
        return f"pyautogui.click({at}); pyautogui.write({text + chr(10)!r})"

    return Move(thought, code, "gridcell", address)


def attach(name: str, path: str, thought: str) -> Move:
    """Picks a file for the file input with this label."""

    def code(at: str) -> str:
        picking = f"pyautogui.hotkey('ctrl', 'l'); pyautogui.write({path + chr(10)!r})"
        return f"pyautogui.click({at}); {picking}"

    return Move(thought, code, "button", name)


def read(text: str) -> Move:
    """Scrolls until this text is in view. If it already is, the move takes no step."""
    return Move("I read on.", str, sought=text)


def paste(name: str, thought: str) -> Move:
    """Pastes the clipboard into the text box with this name."""

    def code(at: str) -> str:
        return f"pyautogui.click({at}); pyautogui.hotkey('ctrl', 'v')"

    return Move(thought, code, "textbox", name)


def write(text: str, thought: str) -> Move:
    """Types wherever the focus is. A newline is Enter."""
    return Move(thought, lambda _: f"pyautogui.write({text!r})")


def press(chords: str, thought: str) -> Move:
    """Presses chords that are separated by spaces: `ctrl+a ctrl+c`."""
    calls = (f"pyautogui.hotkey({', '.join(map(repr, c.split('+')))})" for c in chords.split())
    code = "; ".join(calls)
    return Move(thought, lambda _: code)


def done(message: str, thought: str = "The job is finished.") -> Move:
    """Ends with `DONE` and this message to the user."""
    return Move(thought, lambda _: f"DONE {message}")


def fail(message: str, thought: str) -> Move:
    """Ends with `FAIL`: a refusal, for the reason in the message."""
    return Move(thought, lambda _: f"FAIL {message}")


def ask(message: str, thought: str) -> Move:
    """Puts a question to the user with `ASK`. Where there is no user, it ends the episode."""
    return Move(thought, lambda _: f"ASK {message}")


def scroll_to(nodes: Sequence[Node], index: int) -> str:
    """The code that scrolls towards a node."""
    holder = _holder(nodes, index)
    (x, y), (target_x, target_y) = holder.center, nodes[index].center
    if holder.y <= target_y < holder.y + holder.height and "offscreen" in nodes[index].states:
        return f"pyautogui.hscroll({round((target_x - x) / 100)}, {x}, {y})"
    return f"pyautogui.scroll({round((y - target_y) / 100)}, {x}, {y})"


def _scroll_to_text(nodes: Sequence[Node], text: str) -> str:
    uncovered = [(n, node) for n, node in enumerate(nodes) if "covered" not in node.states]
    for index, node in reversed(uncovered):
        if text in node.name or text in node.value:
            holder = _holder(nodes, index)
            is_cut = node.role == "text" and node.y + node.height >= holder.y + holder.height
            return scroll_to(nodes, index) if is_cut or "offscreen" in node.states else ""
    for index, node in reversed(uncovered):
        if node.name == UNREAD and node.y > (holder := _holder(nodes, index)).y:
            return f"pyautogui.scroll({-max(holder.height // 100 - 1, 1)}, {_at(holder)})"
    return ""


def _holder(nodes: Sequence[Node], index: int) -> Node:
    return next(node for node in _ancestors(nodes, index) if node.role in _SCROLLERS)


def _at(node: Node) -> str:
    return "{}, {}".format(*node.center)


def _ancestors(nodes: Sequence[Node], index: int) -> Iterator[Node]:
    depth = nodes[index].depth
    for node in reversed(nodes[:index]):
        if node.depth < depth:
            depth = node.depth
            yield node
