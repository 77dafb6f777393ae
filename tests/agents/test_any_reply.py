"""What must hold for any reply."""

from contextlib import suppress

import pytest
import readers
from grammars import (
    SCREEN,
    events,
    from_claude,
    from_evocua,
    from_openai,
    from_opencua,
    from_s2,
    from_uitars,
)
from hypothesis import given
from hypothesis import strategies as st
from speakers import fence, graph, xml_call

from osblind_gym.agents import jedi
from osblind_gym.agents._model import qwen_actions
from osblind_gym.agents._model.frames import Frame
from osblind_gym.agents._model.turns import Turn, UnparsableError
from osblind_gym.interface.actions import Command, read_action
from osblind_gym.interface.actions.events import Button, Move, Text
from osblind_gym.models.reply import Reply

TYPED = st.text(
    st.characters(exclude_categories=("Cc", "Cs")) | st.sampled_from("'\"\\<;#`"), min_size=1
)
TYPISTS = {
    "claude": lambda text: from_claude("type", text=text),
    "openai": lambda text: from_openai(type="type", text=text),
    "uitars": lambda text: from_uitars(f"type(content={text!r})"),
    "opencua": lambda text: from_opencua(f"pyautogui.write({text!r})"),
    "evocua": lambda text: from_evocua(action="type", text=text.replace("\\", "\\\\")),
    "qwen": lambda text: qwen_actions.parse(
        Frame(SCREEN, SCREEN), Reply(xml_call(action="type", text=text))
    ).actions[0],
    "jedi": lambda text: jedi.parse_plan(Reply(fence(f"pyautogui.write({text!r})"))).actions[0],
    "agent-s2": lambda text: from_s2(f"agent.type(text={text!r})"),
}


@pytest.mark.slow
@pytest.mark.parametrize("family", TYPISTS)
@given(
    text=TYPED | st.sampled_from(["```", "Action: click()", "</think>", "Grounded Action"]),
    thought=st.text(),
)
def test_typed_text_arrives_whole_whatever_the_thought(family, text, thought):
    [action] = Turn(thought, [TYPISTS[family](text)]).with_thoughts()
    assert events(read_action(action).body) == [Text(text)]


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xy"), inner),
    max_leaves=4,
)
NAMES = "left_click click drag left_click_drag scroll key keypress hold_key type wait terminate"
KEYS = (
    "coordinate start_coordinate text keys x y path button pixels scroll_amount scroll_direction "
    "scroll_y repeat duration"
)


@given(
    st.sampled_from(NAMES.split()) | VALUES, st.dictionaries(st.sampled_from(KEYS.split()), VALUES)
)
def test_any_arguments_give_an_action_or_are_unparsable(name, arguments):
    for convert in (
        lambda: from_claude(name, **arguments),
        lambda: from_openai(type=name, **arguments),
        lambda: from_evocua(action=name, **arguments),
    ):
        with suppress(UnparsableError):
            assert read_action(convert()).command is not Command.RUN


PIECES = [
    *"Thought: |Action: |\n|\n\n|```python\n|\n```|## Code:\n|</think>|<tool_call>".split("|"),
    "(Grounded Action)",
    *"click(|start_box='(5,6)'|type(content='|')|pyautogui.click(|agent.click(|computer.terminate(".split(
        "|"
    ),
    *"x=1|, |y=1e999|-1|)|[|]|'|DONE|RUN ls|\0|\ud800|**a|# note".split("|"),
    '{"name": "computer_use", "arguments": {"action": "click", "coordinate": [',
    graph("a"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_reply_is_parsed_or_is_unparsable(text):
    readers.reply(text)


@given(st.floats(-2000, 2000), st.floats(-2000, 2000))
def test_every_point_lands_on_the_screen(x, y):
    for code in (
        from_claude("left_click", coordinate=[x, y]),
        from_opencua(f"pyautogui.click({x!r}, {y!r})"),
    ):
        assert [type(event) for event in events(code)] == [Move, Button, Button]
