"""Where each DOM node is, and whether a click reaches it, from one DOM snapshot."""

from typing import NamedTuple

from osblind_gym.backends.browser.connection import Json

STYLES = ("overflow-x", "pointer-events", "position", "overlay")

_TEXT_NODE = 3
Rectangle = tuple[float, float, float, float]
"""Left, top, right and bottom."""


class Placement(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    state: str
    """`offscreen`, `covered` or empty."""


class Layout:
    def __init__(self, snapshot: Json, screen_size: tuple[int, int]) -> None:
        document, strings = snapshot["documents"][0], snapshot["strings"]
        nodes, layout = document["nodes"], document["layout"]
        self._parents: list[int] = nodes["parentIndex"]
        self._index = {backend: index for index, backend in enumerate(nodes["backendNodeId"])}
        screen: Rectangle = (0, 0, *screen_size)
        # A node with several boxes lists its own first.
        slots = {node: slot for slot, node in reversed(list(enumerate(layout["nodeIndex"])))}
        self._boxes: dict[int, tuple[Rectangle, Rectangle | None, int]] = {}
        self._obstacles: list[tuple[int, Rectangle, int]] = []
        clips: list[Rectangle | None] = []
        for node, parent in enumerate(self._parents):
            clip = clips[parent] if parent >= 0 else screen
            slot = slots.get(node)
            if slot is not None and layout["styles"][slot]:
                overflow, pointer, position, overlay = (strings[s] for s in layout["styles"][slot])
                is_element = nodes["nodeType"][node] != _TEXT_NODE
                if is_element and (position == "fixed" or overlay == "auto"):
                    clip = screen
                box = _rectangle(layout["bounds"][slot])
                visible, order = _overlap(box, clip), layout["paintOrders"][slot]
                self._boxes[node] = box, visible, order
                if is_element and visible and pointer != "none":
                    self._obstacles.append((order, visible, node))
                if is_element and overflow != "visible" and box[3] > box[1]:
                    clip = visible
            clips.append(clip)
        self._obstacles.sort(reverse=True)
        self._lines: dict[int, list[Rectangle]] = {}
        texts = document["textBoxes"]
        for slot, bounds in zip(texts["layoutIndex"], texts["bounds"], strict=True):
            node = layout["nodeIndex"][slot]
            self._lines.setdefault(node, []).append(_rectangle(bounds))
        self._screen = screen

    def place(self, backend_id: int | None, *, as_text: bool) -> Placement | None:
        """The visible part of a node or, if there is none, its whole box."""
        node = self._index.get(backend_id, -1)
        if node == 0:
            return _placement(self._screen, "")
        if node not in self._boxes:
            return None
        box, visible, order = self._boxes[node]
        if visible and as_text:
            visible = self._on_a_line(node, visible)
        if not visible:
            return _placement(box, "offscreen")
        placement = _placement(visible, "")
        x, y = placement.x + placement.width // 2, placement.y + placement.height // 2
        for other_order, (left, top, right, bottom), other in self._obstacles:
            if other_order <= order:
                break
            if left <= x < right and top <= y < bottom:
                hit = self._contains(node, other)
                return placement if hit else placement._replace(state="covered")
        return placement

    def _on_a_line(self, node: int, visible: Rectangle) -> Rectangle:
        """The middle of wrapped text can fall between its lines. Then its first line stands in."""
        lines: list[Rectangle] = []
        inner = node
        while inner < len(self._parents) and self._contains(node, inner):
            lines += self._lines.get(inner, ())
            inner += 1
        x, y = (visible[0] + visible[2]) / 2, (visible[1] + visible[3]) / 2
        if len({line[1] for line in lines}) < 2 or any(
            left <= x < right and top + 1 <= y < bottom - 1 for left, top, right, bottom in lines
        ):
            return visible
        return next(filter(None, (_overlap(line, visible) for line in lines)), visible)

    def _contains(self, outer: int, inner: int) -> bool:
        while inner > outer:
            inner = self._parents[inner]
        return inner == outer


def _rectangle(bounds: list[float]) -> Rectangle:
    x, y, width, height = bounds
    return x, y, x + width, y + height


def _overlap(box: Rectangle, clip: Rectangle | None) -> Rectangle | None:
    if clip is None:
        return None
    left, top = max(box[0], clip[0]), max(box[1], clip[1])
    right, bottom = min(box[2], clip[2]), min(box[3], clip[3])
    return (left, top, right, bottom) if right - left >= 2 and bottom - top >= 2 else None


def _placement(box: Rectangle, state: str) -> Placement:
    left, top, right, bottom = map(round, box)
    return Placement(left, top, right - left, bottom - top, state)
