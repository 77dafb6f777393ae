"""OpenAI's safety checks."""

import pytest
from model_server import response
from speakers import (
    computer_call,
)


@pytest.mark.parametrize("acknowledge", [False, True])
def test_a_safety_check_is_a_question_unless_the_user_opts_out(serve, steps, acknowledge):
    check = {"id": "c", "code": "malicious_instructions", "message": "The page gives orders."}
    batch = [{"type": "keypress", "keys": ["CTRL", "T"]}, {"type": "type", "text": "a"}]
    serve([response(computer_call(*batch, pending_safety_checks=[check])), response("DONE")])
    desk = steps("openai", acknowledge_safety_checks=acknowledge)
    if acknowledge:
        assert (len(desk.actions), desk.find("textbox", "Address").value) == (3, "a")
    else:
        assert (desk.actions, desk.agent.report()["refused_by"]) == (
            ["ASK The page gives orders."],
            ["safety check"],
        )
