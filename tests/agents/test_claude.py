"""Claude's turns, and the looks that it shares with `openai`."""

import pytest
from api_rules import size_of
from model_server import failure, message, response
from speakers import (
    computer_call,
    thinking,
    use,
)

from osblind_gym.errors import ModelError


@pytest.mark.slow
def test_claude_runs_several_calls_and_answers_those_that_only_look(serve, steps):
    looking = [use("cursor_position"), use("zoom", region=[0, 0, 128, 36]), use("screenshot")]
    requests = serve(
        [
            message(
                thinking(),
                {"type": "redacted_thinking", "data": "x"},
                "",
                use("mouse_move", coordinate=[9, 8]),
                use("key", text="ctrl+t"),
            ),
            message(*looking),
            message(use("key", text="NoSuchKey"), use("type", text="never typed")),
            message(use("fly")),
            message("Still thinking.", stop_reason="pause_turn"),
            message("ASK: Which mail?"),
        ]
    )
    desk = steps("claude", env={"screen_size": (1920, 1080)}, model="claude-opus-4-5")
    assert (len(desk.actions), desk.actions[-1].splitlines()[-1]) == (4, "ASK Which mail?")
    moved, looked, failed, unknown = (
        request["messages"][-1]["content"] for request in requests[1:5]
    )
    assert [[block["type"] for block in result["content"]] for result in moved] == [
        ["text"],
        ["text", "image"],
    ]
    assert looked[0]["content"] == [{"type": "text", "text": "X=9,Y=8"}]
    assert [size_of(result["content"][0]["source"]["data"]) for result in looked[1:]] == [
        (1280, 360),
        (1280, 720),
    ]
    assert [block.get("is_error") for block in failed] == [True, True, None]
    assert ("Unknown key" in str(failed[0]), unknown[0]["is_error"]) == (True, True)
    assert desk.agent.report()["unparsable"] == 1
    assert (
        requests[0]["cache_control"]
        == requests[0]["system"][0]["cache_control"]
        == {"type": "ephemeral"}
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["claude", "openai"])
def test_a_model_that_only_looks_still_uses_its_steps(serve, steps, name):
    def look(request):
        return (
            message(use("screenshot"))
            if name == "claude"
            else response(computer_call({"type": "screenshot"}))
        )

    serve(look)
    assert steps(name, env={"max_steps": 2}).verdict["outcome"] == "incomplete"


def test_claudes_tool_can_be_overridden_and_a_rejected_request_is_an_error(serve, steps):
    requests = serve([failure(400, "This tool is not supported.")])
    with pytest.raises(ModelError, match="not supported"):
        steps("claude", model="claude-haiku-4-5", tool_version="computer_20251124", thinking="off")
    assert (requests[0]["tools"][0]["type"], "thinking" in requests[0]) == (
        "computer_20251124",
        False,
    )
