"""UI-TARS's replies and history."""

from grammars import from_uitars
from model_server import completion
from servers import shape


def test_uitars_keeps_three_decimals():
    assert from_uitars("click(start_box='(1500,300)')") == "pyautogui.click(1490.683, 296.703)"
    drag = from_uitars("drag(start_box='(100,200)', end_box='(700,900)')")
    assert (
        drag == "pyautogui.moveTo(99.379, 197.802)\npyautogui.dragTo(695.652, 890.11, duration=1.0)"
    )


def test_uitars_may_name_a_key_after_its_action():
    assert from_uitars("press(press='enter')") == "pyautogui.hotkey('enter')"


def test_uitars_keeps_every_reply_and_four_screenshots(serve, steps):
    requests = serve(lambda request: completion("Thought: Hm.\nAction: hover(start_box='(5,6)')"))
    steps("uitars", 7)
    assert shape(requests[-1]) == "s u a a u* a u* a u* a u* a u*"
    assert "start_box='<|box_start|>(5,6)<|box_end|>'" in requests[-1]["messages"][2]["content"]
    task = requests[0]["messages"][1]["content"][0]["text"]
    assert all(
        f"## {marker}" in task
        for marker in ("Output Format", "Action Space", "Note", "User Instruction")
    )
    settings = ("frequency_penalty", "max_tokens", "temperature", "top_p", "key")
    assert [requests[0][name] for name in settings] == [1, 500, 1, 0.9, "Bearer EMPTY"]
