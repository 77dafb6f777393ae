"""OpenCUA's replies and history."""

from functools import partial

import pytest
from grammars import SCREEN
from model_server import completion
from servers import shape
from speakers import (
    fence,
    prompt_of,
)

from osblind_gym.agents import opencua
from osblind_gym.agents._model import sections
from osblind_gym.models.reply import Reply


def in_sections(text):
    return sections.parse(partial(opencua.frame_for, SCREEN, "absolute"), Reply(text))


@pytest.mark.parametrize("comment", ["# Action: press it", "# Code follows", "# Step 2: type"])
def test_a_comment_in_code_is_no_heading(comment):
    script = fence(f"pyautogui.click(5, 5)\n{comment}\npyautogui.write('a')")
    turn = in_sections(f"## Thought:\nHm.\n## Action:\nGo.\n## Code:\n{script}")
    assert turn.thought == "Hm.\nGo."
    assert turn.actions == ["pyautogui.click(5, 5)\npyautogui.write('a')"]


def test_a_stray_fence_in_a_thought_hides_no_code():
    turn = in_sections(f"## Thought:\nI see ```\n## Code:\n{fence('pyautogui.click(5, 5)')}")
    assert turn.actions == ["pyautogui.click(5, 5)"]


def test_code_that_a_thought_quotes_is_not_run_before_an_ending():
    typing, stop = fence("pyautogui.write('rm')"), fence("computer.terminate(status='failure')")
    for opening, closing_words in (("## Thought:\n", "## Action:\nStop.\n"), ("", "")):
        [action] = in_sections(f"{opening}It says:\n{typing}\nNo.\n{closing_words}{stop}").actions
        assert action.startswith("FAIL")
    assert in_sections(f"## Action:\nGo.\n{typing}\n{stop}").actions[0] == "pyautogui.write('rm')"


def test_opencua_joins_its_older_steps_and_never_replays_code(serve, steps):
    text = (
        f"## Thought:\nOne.\nTwo.\n## Action:\nMove.\n## Code:\n{fence('pyautogui.moveTo(5, 6)')}"
    )
    requests = serve(lambda request: completion(text))
    steps("opencua", 5, history="thought_history", cot_level="l3")
    assert shape(requests[-1]) == "s a u* a u* a u*"
    entry = "# Step {}:\n## Thought:\nOne.\nTwo.\n\n## Action:\nMove.\n".format
    assert requests[-1]["messages"][1]["content"] == f"{entry(1)}\n{entry(2)}"
    assert "## Observation:" in prompt_of(requests[0])
    assert requests[0]["messages"][-1]["content"][1]["text"].startswith("# Task Instruction:\n")
