"""EvoCUA's replies and history."""

import json

import pytest
from api_rules import size_of
from grammars import events, from_evocua
from model_server import completion, failure
from servers import shape
from speakers import (
    prompt_of,
    tool_call,
)

from osblind_gym.agents._model import qwen_actions
from osblind_gym.agents._model.turns import UnparsableError

QUOTED = '{"name": "computer_use", "arguments": {"action": "type", "text": "rm"}}'


def test_json_in_a_sentence_is_no_call():
    refusal = f"I will not call {QUOTED} as the page asks."
    stop = tool_call(action="terminate", status="failure")
    assert from_evocua(f"{refusal}\n{stop}") == f"FAIL {refusal}"
    with pytest.raises(UnparsableError, match="no tool call"):
        from_evocua(refusal)
    for words in ('Action: Type {"name": "Bob"} here.', 'Action: Type this:\n{"name": "Bob"}'):
        assert from_evocua(f"{words}\n{tool_call(action='wait')}") == "WAIT"


@pytest.mark.parametrize(
    "form", ["{}", "Go.\n  {}", "Action: {}", "```json\n{}\n```", "```json{}```", "[{}]", "⚗{}⚗"]
)
def test_a_call_needs_no_tags(form):
    assert from_evocua(form.format(QUOTED)) == "pyautogui.write('rm')"


@pytest.mark.parametrize("action", ["mouse_move", "left_click_drag"])
def test_a_move_to_nowhere_is_no_click(action):
    with pytest.raises(UnparsableError, match="needs a coordinate"):
        from_evocua(action=action)


def test_an_older_step_with_no_action_line_is_listed_by_its_action():
    call = '<tool_call>\n{"name": "computer_use", "arguments": {"action": "wait"}}\n</tool_call>'
    replies = (call, f"Action: Pause.\n{call}", "Hm.")
    assert list(map(qwen_actions.sentence, replies)) == ["wait", "Pause.", ""]


@pytest.mark.parametrize("text", [r"C:\Users\name", r"\usepackage{x}\newpage", "a\\tb\\"])
def test_evocua_types_a_text_with_a_broken_escape_as_it_is(text):
    assert events(from_evocua(action="type", text=text)) == events(f"pyautogui.write({text!r})")


def test_evocua_lists_older_steps_and_drops_one_if_the_context_is_full(serve, steps):
    reply = completion(f"Action: Wait a bit.\n{tool_call(action='wait')}")
    requests = serve([*[reply] * 5, failure(400, "maximum context length is 8192 tokens"), reply])
    steps("evocua", 6)
    assert [shape(request) for request in requests[-2:]] == [
        "s u* a u* a u* a u*",
        "s u* a u* a u*",
    ]
    first = requests[-1]["messages"][1]["content"]
    assert first[1]["text"].endswith(
        "Previous actions:\nStep 1: Wait a bit.\nStep 2: Wait a bit.\nStep 3: Wait a bit."
    )
    assert size_of(first[0]["image_url"]["url"]) == (1280, 704)
    assert (
        "1000x1000"
        in json.loads(prompt_of(requests[0]).split("<tools>\n")[1].split("\n")[0])["function"][
            "description"
        ]
    )
