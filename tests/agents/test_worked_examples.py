"""Each grammar's worked examples, at 1920x1080."""

import pytest
from grammars import (
    SCREEN,
    events,
    from_chat,
    from_claude,
    from_evocua,
    from_openai,
    from_opencua,
    from_s1,
    from_s2,
    from_uitars,
)
from mind import pressed
from speakers import fence, tool_call

from osblind_gym.agents._model import chat_grammar
from osblind_gym.agents._model.frames import smart_resize
from osblind_gym.agents.agent_s2 import skills
from osblind_gym.models.reply import Reply

EXAMPLES = [
    (from_claude("left_click", coordinate=[101, 333]), "click(151, 499)"),
    (from_claude("left_click", round, coordinate=[101, 333]), "click(152, 500)"),
    (
        from_claude("left_click_drag", start_coordinate=[200, 150], coordinate=[640, 360]),
        "moveTo(300, 225); dragTo(960, 540)",
    ),
    (from_claude("left_click_drag", coordinate=[640, 360]), "dragTo(960, 540)"),
    (
        from_claude("scroll", scroll_direction="down", scroll_amount=3, coordinate=[640, 360]),
        "scroll(-3, 960, 540)",
    ),
    (
        from_claude("scroll", scroll_direction="left", scroll_amount=2, text="shift"),
        "keyDown('shift'); hscroll(-2); keyUp('shift')",
    ),
    (
        from_claude("key", text="ctrl+Page_Down"),
        "keyDown('ctrl'); keyDown('pagedown'); keyUp('pagedown'); keyUp('ctrl')",
    ),
    (from_claude("key", text="Control_L++"), "hotkey('ctrl', '+')"),
    (from_claude("key", text="super"), "press('win')"),
    (from_claude("key", text="BackSpace", repeat=3), "press('backspace', 3)"),
    (from_claude("hold_key", text="shift", duration=2), "press('shift')"),
    (
        from_claude("triple_click", coordinate=[2, 2], key="ctrl"),
        "keyDown('ctrl'); tripleClick(3, 3); keyUp('ctrl')",
    ),
    (from_claude("right_click"), "rightClick()"),
    (from_claude("middle_click"), "middleClick()"),
    (from_claude("double_click"), "doubleClick()"),
    (from_claude("mouse_move", coordinate=[1280, 720]), "moveTo(1919, 1079)"),
    (from_claude("left_mouse_down") + "\n" + from_claude("left_mouse_up"), "click()"),
    (from_claude("wait", duration=90), "sleep(90)"),
    (from_openai(type="click", button="right", x=812, y=440), "rightClick(812, 440)"),
    (
        from_openai(type="scroll", x=900, y=600, scroll_x=0, scroll_y=330),
        "scroll(-3.3, x=900, y=600)",
    ),
    (from_openai(type="scroll", x=9, y=6, scroll_x=220, scroll_y=0), "hscroll(2.2, x=9, y=6)"),
    (from_openai(type="keypress", keys=["CTRL", "L"]), "hotkey('ctrl', 'l')"),
    (
        from_openai(type="click", button="wheel", x=1, y=2, keys=["SHIFT"]),
        "keyDown('shift'); middleClick(1, 2); keyUp('shift')",
    ),
    (from_openai(type="click", button="back", x=1, y=2), "press('browserback')"),
    (
        from_openai(type="drag", path=[{"x": n, "y": n} for n in (1, 2, 3)]),
        "moveTo(1, 1); mouseDown(); moveTo(2, 2); moveTo(3, 3); mouseUp()",
    ),
    (
        from_uitars("click(start_box='<|box_start|>(10,20,30,40)<|box_end|>')", "qwen2vl"),
        "click(38.4, 32.4)",
    ),
    (
        from_uitars("scroll(start_box='(966,546)', direction='down')"),
        "scroll(-5, x=960.0, y=540.0)",
    ),
    (
        from_uitars("scroll(start_box='(966,546)', direction='left')"),
        "hscroll(-5, x=960.0, y=540.0)",
    ),
    (from_uitars("type(content='budget 2026\\n')"), "write('budget 2026'); press('enter')"),
    (
        from_uitars("type(content='it's\ntwo')\n\npress(key='arrowleft')"),
        "write(\"it's\\ntwo\"); press('left')",
    ),
    (from_uitars("hotkey(key='ctrl v')"), "hotkey('ctrl', 'v')"),
    (from_opencua("pyautogui.click(x=1500, y=300)"), "click(1490, 296)"),
    (from_opencua("pyautogui.rightClick(1500, 300)"), "rightClick(1490, 296)"),
    (from_opencua("pyautogui.doubleClick(x=0.5, y=0.25)"), "doubleClick(960, 270)"),
    (
        from_opencua("pyautogui.moveTo(x=966, y=546)\npyautogui.scroll(-4)"),
        "moveTo(960, 540); scroll(-4)",
    ),
    (from_opencua("computer.triple_click(x=966, y=546)"), "tripleClick(960, 540)"),
    (
        from_opencua("pyautogui.hotkey(key1='ctrl', key2='a'); pyautogui.press(key='x')"),
        "hotkey('ctrl', 'a'); press('x')",
    ),
    (
        from_opencua("for _ in range(2):\n    pyautogui.write(content='a')"),
        "write('a'); write('a')",
    ),
    (from_opencua("pyautogui.click(1, 1)", "absolute"), "click(1, 1)"),
    (from_evocua(action="left_click", coordinate=[250, 800]), "click(480, 864)"),
    (from_evocua(action="double_click", coordinate=[120, 45]), "doubleClick(230, 48)"),
    (from_evocua(action="key", keys=["ctrl", "shift", "t"]), "hotkey('ctrl', 'shift', 't')"),
    (from_evocua(action="key", keys=["ctrl+s"]), "hotkey('ctrl', 's')"),
    (from_uitars("type(content='a()\nb()')"), "write('a()\\nb()')"),
    (from_s2("agent.click('B2')", "The cell B2 is at (683.2, 384.0)"), "click(960, 540)"),
    (from_evocua(action="key", keys=["]"]), "press(']')"),
    (from_evocua(action="mouse_move", coordinate=[999, 999]), "moveTo(1919, 1079)"),
    (from_evocua(action="click", coordinate=[960, 544], coordinates="absolute"), "click(960, 540)"),
    (
        from_evocua(
            tool_call(action="hscroll", pixels=2).replace("\n", "")
            + '\n{"action": "key_down", "keys": ["a"]}'
        ),
        "hscroll(2); keyDown('a')",
    ),
    (
        from_evocua(
            '<tool_call>\n{"name": "computer_use", "arguments": {"action": "scroll" "pixels": -3'
        ),
        "scroll(-3)",
    ),
    (from_s1("pyautogui.click(x=700, y=900)", "qwen25", 28), "click(695, 890)"),
    (from_s1("pyautogui.click(x=700, y=900)", "qwen25", 32), "click(700, 893)"),
    (from_s1("pyautogui.click(x=0.5, y=0.25)", "qwen25", 28), "click(960, 270)"),
    (from_openai(type="keypress", keys=["J"]), "press('j')"),
    (from_uitars("keydown(key='shift')\n\nrelease(key='shift')"), "press('shift')"),
    (from_uitars("type(content='it's'"), 'write("it\'s")'),
    (from_uitars("hotkey(key='ctrl c'"), "hotkey('ctrl', 'c')"),
    (from_s1("pyautogui.click(x=700, y=900)", "relative", 32), "click(700, 900)"),
    (from_s1("pyautogui.write('ok\\n')", "relative", 32), "write('ok'); press('enter')"),
    (from_s2('agent.click("The Share button", 2)', "(1200, 100)"), "doubleClick(1687, 141)"),
    (
        from_s2('agent.type("The search box", "invoice", enter=True)', "683, 384"),
        "click(960, 540); write('invoice'); press('enter')",
    ),
    (from_s2('agent.scroll("The file list", -5)', "[300, 600]"), "scroll(-5, 422, 844)"),
    (
        from_s2("agent.hold_and_press(['ctrl'], ['a', 'c'])"),
        "keyDown('ctrl'); press(['a', 'c']); keyUp('ctrl')",
    ),
    (
        from_s2("agent.highlight_text_span('a', 'b')", "0, 0", "683, 384"),
        "moveTo(0, 0); dragTo(960, 540)",
    ),
    (from_chat("pyautogui.click(500, 500)", (1000, 1000)), "click(960, 540)"),
    (from_chat("pyautogui.click((0.5, 0.5))", (1, 1)), "click(960, 540)"),
    (from_chat("pyautogui.click(y=546, x=966)", (1932, 1092)), "click(960, 540)"),
    (from_chat("pyautogui.scroll(-5, x=100, y=100)", (1000, 1000)), "scroll(-5, 192, 108)"),
    (
        from_chat("pyautogui.scroll(clicks=-5); pyautogui.moveRel(100, 0)", (1000, 1000)),
        "scroll(-5); moveRel(192, 0)",
    ),
]


@pytest.mark.parametrize(("code", "meaning"), EXAMPLES, ids=[meaning for _, meaning in EXAMPLES])
def test_worked_example(code, meaning):
    assert events(code) == events(f"from pyautogui import *\n{meaning}")


@pytest.mark.parametrize(
    ("limits", "sizes"),
    [
        ((28, 78400, 12845056), [(1932, 1092), (1288, 728), (2548, 1428)]),
        ((32, 3136, 13107200), [(1920, 1088), (1280, 704), (2560, 1440)]),
        ((28, 3136, 2116800), [(1932, 1092), (1288, 728), (1932, 1064)]),
    ],
)
def test_smart_resize(limits, sizes):
    assert [smart_resize(size, *limits) for size in (SCREEN, (1280, 720), (2560, 1440))] == sizes
    assert smart_resize((1522, 1022), 28, 3136, 12845056) == (1512, 1008)
    assert smart_resize((100, 100), 28, 78400, 12845056) == (280, 280)


def test_keys_are_respelled_wherever_a_call_names_them():
    reply = fence("with pyautogui.hold('Control_L'):\n    pyautogui.press(keys='Next')")
    [action] = chat_grammar.Grammar(SCREEN, False).parse("", Reply(reply)).actions
    assert pressed(action) == ["Control", "PageDown"]
    worker_skills = skills.Skills(None, [])
    assert pressed(worker_skills.hold_and_press(["ctrl"], ["A", "C"])) == ["Control", "a", "c"]
    assert pressed(worker_skills.hold_and_press([], ["A", "C"])) == ["A", "C"]
