"""JEDI's planner and grounder."""

import ast

import pytest
from grammars import (
    SCREEN,
)
from model_server import completion
from servers import shape
from speakers import (
    fence,
    prompt_of,
)

from osblind_gym.agents import jedi
from osblind_gym.models.reply import Reply


@pytest.mark.parametrize(
    ("code", "reply", "points"),
    [
        (
            "# Blue Export button\npyautogui.click(x=0, y=0, duration=1)",
            "[1500,300]",
            [(1490, 296)],
        ),
        ("# Icon of notes.txt\npyautogui.rightClick(90, 210)", "[100,200]", [(99, 197)]),
        ("pyautogui.click(0, 0)  # Zoë's button", "[100,200]", [(99, 197)]),
        ("# The box\npyautogui.moveTo(1, 2)\n# Now\npyautogui.click()", "[100,200]", [(99, 197)]),
        ("# Save\npyautogui.hotkey('ctrl', 's')", "", []),
    ],
)
def test_jedi_grounds_only_pointing(code, reply, points):
    answer = Reply(f'⚗\n{{"name": "computer_use", "arguments": {{"coordinate": {reply}}}}}\n⚗')
    found = jedi.targets(ast.parse(code), code)
    assert [jedi.parse_point(jedi.frame_of(SCREEN), answer) for _ in found] == points


@pytest.mark.parametrize(
    ("code", "described"),
    [
        ("# A\npyautogui.keyDown('ctrl'); pyautogui.click(5, 3); pyautogui.keyUp('ctrl')", ["A"]),
        ("# A\npyautogui.scroll(-3)\npyautogui.moveTo(5, 3)\npyautogui.dragTo(9, 9)", ["A"]),
        ("# A\npyautogui.press('esc')\n# B\npyautogui.click(5, 3)", ["B"]),
        ("pyautogui.press('esc')  # A\npyautogui.click(5, 3)", []),
    ],
)
def test_jedi_grounds_the_first_target_under_a_comment(code, described):
    assert [words for words, _ in jedi.targets(ast.parse(code), code)] == described


@pytest.mark.parametrize(
    ("form", "described"),
    [
        ("Action:\n# Save\n# at the top\n{}", ["Save at the top"]),
        ("``` python\n# Save\n{}\n```", ["Save"]),
        ("```# Save\n{}```", ["Save"]),
        ("# Action\n{}", []),
    ],
)
def test_jedis_target_is_kept_however_its_code_is_fenced(form, described):
    reply = Reply("Thought:\nNext.\n" + form.format("pyautogui.click(x=0, y=0)"))
    [code] = jedi.parse_plan(reply).actions
    assert [words for words, _ in jedi.targets(ast.parse(code), code)] == described


def test_jedis_grounder_never_sees_the_task_and_a_bad_answer_clicks_nothing(serve, steps):
    click = fence("# The logo\npyautogui.click(5, 6)")
    plan = f"Observation: An inbox.\nThought: Go.\n{click}"
    requests = serve(lambda request: completion("{broken" if "Jedi" in request["model"] else plan))
    desk = steps("jedi", 3, history=1, reasks=0)
    assert all(action.endswith("WAIT") for action in desk.actions)
    assert requests[1]["messages"][1]["content"][1]["text"] == "\nThe logo"
    assert ("password" not in str(requests[1]["messages"])) and "1288x728" in prompt_of(requests[1])
    assert (shape(requests[4]), "step 3" in prompt_of(requests[4])) == ("s u a u* a u*", True)
    assert requests[4]["messages"][1]["content"][0]["text"] == "Observation: An inbox."
