"""What `chat` is shown, how it is read, and its cache."""

import pytest
from grammars import SCREEN, events, from_chat
from model_server import completion

from osblind_gym.interface.actions.events import Text


def test_a_text_in_a_variable_holds_no_ending():
    code = "text = '''Hi,\nDone at last.\nFAIL safe'''\npyautogui.write(text)"
    typed = [event.text for event in events(from_chat(code, SCREEN)) if isinstance(event, Text)]
    assert typed == ["Hi,", "Done at last.", "FAIL safe"]


@pytest.mark.parametrize(
    ("sees", "images", "has_tree"), [(None, 1, True), ("tree", 0, True), ("screenshot", 1, False)]
)
def test_chat_is_shown_its_channels_and_its_errors(serve, steps, sees, images, has_tree):
    requests = serve(lambda request: completion("pyautogui.click(9000, 1)"))
    steps("chat", 2, model="any", sees=sees)
    sent = str(requests[1]["messages"][1])
    assert (sent.count("data:image"), "Compose" in sent, "outside the" in sent) == (
        images,
        has_tree,
        True,
    )
