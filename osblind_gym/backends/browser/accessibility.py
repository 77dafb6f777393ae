"""Turns Chromium's accessibility nodes into the nodes of our tree."""

from collections.abc import Iterator

from osblind_gym.backends.browser.connection import Json
from osblind_gym.backends.browser.layout import Layout, Placement
from osblind_gym.tree import UNREAD, Node

MAX_TEXT_LENGTH = 20_000

# Chromium's own role names, for things that ARIA has no name for or names otherwise.
_ROLES = {
    "RootWebArea": "desktop",
    "StaticText": "text",
    "Date": "textbox",
    "DisclosureTriangle": "button",
    "MenuListPopup": "listbox",
}
_SKIPPED = frozenset({"InlineTextBox", "LineBreak", "ListMarker"})
# Without a name, these only add depth.
_WRAPPERS = frozenset(
    (
        "generic none paragraph LabelText strong emphasis time group sectionheader sectionfooter "
        "DescriptionList term definition"
    ).split()
)
# Their name or value already says all that their children do.
_LEAVES = frozenset(
    "textbox searchbox spinbutton button tab option menuitem checkbox radio switch treeitem".split()
)
_NAMED_BY_TEXT = frozenset({"link", "heading", "cell", "columnheader"})
_PROSE = frozenset({"text", "listitem", "row", "code", "blockquote"})
_FLAGS = frozenset(
    ["focused", "disabled", "readonly", "required", "selected", "expanded", "checked", "pressed"]
)


def build_tree(ax_nodes: list[Json], layout: Layout) -> Iterator[Node]:
    by_id = {node["nodeId"]: node for node in ax_nodes}
    stack: list[tuple[Json, int, str, Placement | None, bool]] = [(ax_nodes[0], 0, "", None, False)]
    unread = False
    while stack:
        node, depth, said, around, in_article = stack.pop()
        role = node["role"]["value"] if not node["ignored"] else "none"
        role = _ROLES.get(role, role)
        if role in _SKIPPED or (role == "alertdialog" and _is_picture(node)):
            continue
        name = _text(node, "name")
        if role == "text" and (not name.strip() or name.strip() in said):
            continue
        if name or role not in _WRAPPERS:
            place = layout.place(node.get("backendDOMNodeId"), as_text=role in ("text", "link"))
            if place is None and around:
                # It has no box of its own, as with the options of a closed select.
                place = around._replace(state="offscreen")
            x, y, width, height, state = around = place or Placement(0, 0, 0, 0, "offscreen")
            was_unread, unread = unread, in_article and state == "offscreen" and role in _PROSE
            if unread:
                if not was_unread:
                    yield Node("text", UNREAD, "", (state,), x, y, 0, 0, depth)
                continue
            states = _states(node, role) + ((state,) if state else ())
            yield Node(role, name.strip(), _text(node, "value"), states, x, y, width, height, depth)
            depth, said = depth + 1, name if role in _NAMED_BY_TEXT else ""
        if role not in _LEAVES and role != "text":
            children = (by_id[i] for i in reversed(node.get("childIds", ())) if i in by_id)
            in_article = in_article or role == "article"
            stack += ((child, depth, said, around, in_article) for child in children)


def _text(node: Json, key: str) -> str:
    text = str(node[key].get("value", "")) if key in node else ""
    return text if len(text) <= MAX_TEXT_LENGTH else text[:MAX_TEXT_LENGTH] + "…"


def _is_picture(node: Json) -> bool:
    """A pop-up for the pixels alone. `aria-hidden` would not hold once it has the focus."""
    return any(item["name"] == "roledescription" for item in node.get("properties", ()))


def _states(node: Json, role: str) -> tuple[str, ...]:
    if role == "desktop":
        return ()
    return tuple(
        "mixed" if item["value"].get("value") == "mixed" else item["name"]
        for item in node.get("properties", ())
        if item["name"] in _FLAGS and item["value"].get("value") not in (False, "false", None)
    )
