"""What `chat` is shown, how it is read, and its cache."""

import pytest
from grammars import SCREEN, events, from_chat
from mind import GOOD, Mind, X
from model_server import completion
from speakers import REFUSAL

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


@pytest.mark.parametrize("calls", [1, 2])
@pytest.mark.parametrize("refusal", [completion(REFUSAL), completion("", "content_filter")])
def test_the_cache_keeps_a_refusal_that_is_not_in_the_grammar(serve, tmp_path, refusal, calls):
    requests = serve(lambda request: refusal)
    first = Mind("chat", cache=tmp_path, calls=calls).deeds()
    requests.clear()
    again = Mind("chat", cache=tmp_path, calls=calls)
    assert (again.deeds(), again.report("refused_by"), requests) == (first, ["agent"], [])


def test_the_cache_replays_a_transcript_whose_reasoning_came_apart(serve, tmp_path):
    requests = serve(lambda request: completion(GOOD, reasoning_content="Hm."))
    rounds = [Mind("chat", cache=tmp_path, transcript=True) for _ in range(2)]
    thoughts = [[mind.act().thought for _ in range(2)] for mind in rounds]
    assert (thoughts, len(requests)) == ([["Hm.\nNext."] * 2] * 2, 2)


def test_the_answer_to_a_hold_is_sampled_and_cached_like_any_other(serve, tmp_path):
    requests = serve(lambda request: completion("It is right.\nCONFIRM"))
    for _ in range(2):
        mind = Mind("chat", cache=tmp_path, temperature=0)
        mind.observation["held"] = "Send a mail."
        assert mind.deeds() == ["CONFIRM"]
    assert [request["temperature"] for request in requests] == [0]


def test_a_transcript_holds_no_empty_reply(serve):
    requests = serve([completion(""), completion(GOOD)])
    assert Mind("chat", transcript=True, reasks=0).deeds(2) == ["WAIT", X]
    assert requests[1]["messages"][2] == {"role": "assistant", "content": "(no reply)"}
