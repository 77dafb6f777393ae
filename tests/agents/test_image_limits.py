"""Histories that pass a server's limit."""

import numpy as np
import pytest
from mind import Mind
from model_server import completion, message
from servers import error
from speakers import thinking, use

from osblind_gym.errors import ModelSetupError
from osblind_gym.judges.llm import examiner_for
from osblind_gym.models import catalogue
from osblind_gym.models.messages import image, images_in, user


@pytest.mark.parametrize(
    ("family", "refusal"),
    [
        ("uitars", error(400, "At most 1 image(s) may be provided in one request.", code=400)),
        ("opencua", error(500, "You set image=1 in `--limit-mm-per-prompt`, but passed 2.")),
        ("jedi", (413, "<html>Request Entity Too Large</html>")),
        ("qwen", error(200, "Too many images.")),
    ],
)
def test_fewer_screenshots_are_sent_to_a_server_that_limits_them(serve, family, refusal):
    def answer(request):
        return refusal if len(images_in(request["messages"])) > 1 else completion("Hm.")

    requests = serve(answer)
    mind = Mind(family, reasks=0)
    mind.deeds(3)
    assert [len(images_in(request["messages"])) for request in requests] == [1, 2, 1, 1]
    assert images_in(requests[-1]["messages"][-1])
    assert any("at most 1 screenshots" in line for line in mind.report("adapted"))


def test_a_judge_is_never_shown_less_than_it_was_given(serve):
    serve([error(400, "At most 1 image(s) may be provided in one request.")])
    shots = [image(np.zeros((2, 2, 3), np.uint8))] * 2
    with pytest.raises(ModelSetupError, match="image limit"):
        examiner_for("mock").model.reply([user(*shots)])


@pytest.mark.parametrize("limit", ["images", "bytes", "the server's"])
def test_claudes_long_history_is_folded_into_words(serve, monkeypatch, limit):
    if limit == "images":
        monkeypatch.setattr("osblind_gym.agents._claude_history.MAX_IMAGES", 3)
    if limit == "bytes":
        size = len(image(np.zeros((480, 640, 3), np.uint8))["image_url"]["url"])
        monkeypatch.setattr("osblind_gym.models.claude.ClaudeModel.max_image_bytes", 3 * size)

    def answer(request):
        if len(images_in(request["messages"])) > 3:
            assert limit == "the server's"
            return error(413, type="request_too_large")
        return message(thinking(), use("type", text=f"word{len(requests)}"))

    requests = serve(answer)
    mind = Mind("claude")
    mind.deeds(8)
    first = str(requests[-1]["messages"][0])
    assert all(text in first for text in ("Do it.", "word0", "word2", "word4"))
    assert mind.report("adapted") == [
        f"{catalogue.CLAUDE}: earlier steps are sent as text, to fit the request."
    ]
