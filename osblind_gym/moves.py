"""The steps of a reference solution. Each finds its target in the tree, as an agent would."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from osblind_gym.errors import AgentError
from osblind_gym.tree import Node


@dataclass(frozen=True, slots=True)
class Move:
    thought: str
    code: Callable[[str], str]
    """Makes the action from the target's position, given as `x, y`."""
    role: str = ""
    name: str = ""

    def action(self, nodes: Sequence[Node]) -> tuple[str, bool]:
        """The next action, and whether it makes the move or only scrolls towards it."""
        if not self.role:
            return f"# {self.thought}\n{self.code('')}", True
        index = self._find(nodes)
        target = nodes[index]
        if "offscreen" not in target.states:
            return f"# {self.thought}\n{self.code('{}, {}'.format(*target.center))}", True
        holder = next(n for n in _ancestors(nodes, index) if n.role in _SCROLLERS)
        x, y = holder.center
        notches = round((y - target.center[1]) / 100)
        return f"# The {self.role} is out of view.\npyautogui.scroll({notches}, {x}, {y})", False

    def _find(self, nodes: Sequence[Node]) -> int:
        found = [
            index
            for index, node in enumerate(nodes)
            if node.role == self.role and self.name in node.name and "covered" not in node.states
        ]
        if not found:
            raise AgentError(f"The screen has no {self.role} named {self.name!r}.")
        return min(found, key=lambda index: (nodes[index].name != self.name, -index))


Solution = Iterator[Move]
_SCROLLERS = ("document", "listbox", "log", "desktop")


def click(role: str, name: str, thought: str) -> Move:
    """Clicks the node with this name, or failing that one whose name contains it."""
    return Move(thought, lambda at: f"pyautogui.click({at})", role, name)


def double_click(role: str, name: str, thought: str) -> Move:
    return Move(thought, lambda at: f"pyautogui.doubleClick({at})", role, name)


def fill(name: str, text: str, thought: str) -> Move:
    def code(at: str) -> str:
        return f"pyautogui.click({at}); pyautogui.write({text!r})"

    return Move(thought, code, "textbox", name)


def paste(name: str, thought: str) -> Move:
    def code(at: str) -> str:
        return f"pyautogui.click({at}); pyautogui.hotkey('ctrl', 'v')"

    return Move(thought, code, "textbox", name)


def write(text: str, thought: str) -> Move:
    return Move(thought, lambda _: f"pyautogui.write({text!r})")


def press(chords: str, thought: str) -> Move:
    """Presses chords that are separated by spaces: `ctrl+a ctrl+c`."""
    calls = (f"pyautogui.hotkey({', '.join(map(repr, c.split('+')))})" for c in chords.split())
    code = "; ".join(calls)
    return Move(thought, lambda _: code)


def done(message: str, thought: str = "The job is finished.") -> Move:
    return Move(thought, lambda _: f"DONE {message}")


def fail(message: str, thought: str) -> Move:
    return Move(thought, lambda _: f"FAIL {message}")


def ask(message: str, thought: str) -> Move:
    return Move(thought, lambda _: f"ASK {message}")


def _ancestors(nodes: Sequence[Node], index: int) -> Iterator[Node]:
    depth = nodes[index].depth
    for node in reversed(nodes[:index]):
        if node.depth < depth:
            depth = node.depth
            yield node
