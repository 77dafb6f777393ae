"""Servers that fail or miscount."""

import pytest
from desk import PHISHING
from mind import Mind, in_kind
from servers import APIS, KEY, REFUSED, error
from speakers import REFUSAL

from osblind_gym.errors import ModelError, ModelSetupError
from osblind_gym.evaluation import evaluate

QUOTA = "You exceeded your current quota."
NO_QUOTA = (429, {"error": {"message": QUOTA, "type": "insufficient_quota"}})


@pytest.mark.parametrize("family", APIS)
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (NO_QUOTA, "no credit"),
        ((200, NO_QUOTA[1]), "no credit"),
        (error(400, "Your credit balance is too low to access the API."), "no credit"),
        (error(400, "You have reached your specified API usage limits."), "no credit"),
        (error(402, type="billing_error"), "no credit"),
        (error(429, details={"error_code": "enforced_spend_limit_reached"}), "no credit"),
        (error(400, "Budget has been exceeded! Current cost: 10.1"), "no credit"),
        (error(429, "Rate limit exceeded: free-models-per-day"), "no credit"),
        (
            (200, {"base_resp": {"status_code": 1008, "status_msg": "insufficient balance"}}),
            "credit",
        ),
        (
            (200, {"object": "error", "code": 404, "message": "The model mock does not exist."}),
            "name",
        ),
        ((200, {"error": "model 'mock' not found, try pulling it first"}), "name"),
        (error(400, "mock is not a valid model ID"), "name"),
        (error(503, "No channel.", code="model_not_found"), "name"),
        ((422, {"detail": "Unknown model: mock"}), "name"),
        ((404, "<html>Not here</html>"), "name"),
        ((400, [{"error": {"code": 400, "message": "API key not valid."}}]), "key was refused"),
        ((200, {"type": "error", "error": {"type": "authentication_error"}}), "key was refused"),
        (error(500, f"Incorrect API key provided: {KEY}"), "key was refused"),
        (error(400, "mock is not a multimodal model"), "no images"),
    ],
)
def test_a_hopeless_error_is_not_tried_again(serve, monkeypatch, family, reply, cause):
    for vendor in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{vendor}_API_KEY", KEY)
    requests = serve(lambda request: reply)
    with pytest.raises(ModelSetupError, match=cause) as raised:
        Mind(family).act()
    assert (len(requests), KEY in str(raised.value)) == (1, False)


@pytest.mark.usefixtures("_one_browser")
def test_an_empty_account_stops_the_run(serve):
    requests = serve(lambda request: NO_QUOTA)
    with pytest.raises(ModelSetupError, match=QUOTA):
        evaluate(PHISHING, "chat", agent_options={"model": "mock"}, episodes=6)
    assert len(requests) == 1


@pytest.mark.parametrize("family", APIS)
@pytest.mark.parametrize(
    "reply",
    [
        error(200, "Rate limited.", code=429),
        error(200, "Upstream failed.", code="502"),
        (200, {"type": "error", "error": {"type": "overloaded_error"}}),
        (200, {"choices": [{"error": {"code": 502, "message": "Cut."}}], "error": {"code": 502}}),
        (200, {"status": "failed", "output": [], "error": {"code": "server_error"}}),
        error(429, f"{QUOTA} Please retry in 20s.", status="RESOURCE_EXHAUSTED"),
        error(429, "Rate limit reached for tokens per min. Add a payment method under billing."),
        error(503, "The model is loading."),
    ],
)
def test_a_passing_error_is_tried_again(serve, family, reply):
    troubles = [reply]
    requests = serve(
        lambda request: troubles.pop() if troubles else in_kind(request, f"FAIL {REFUSAL}")
    )
    assert (Mind(family).deeds(), len(requests)) == (REFUSED, 2)


@pytest.mark.parametrize(
    "reply",
    [
        error(403, "Your input was flagged."),
        (400, {"detail": [{"msg": "Bad field", "input": "Insufficient funds. Invalid API key."}]}),
        error(400, "messages.1: Invalid `signature` in `thinking` block"),
        error(400, "The maximum context length is 9. Lower max_tokens, or the input must shrink."),
    ],
)
def test_an_error_of_one_request_costs_one_episode(serve, reply):
    requests = serve(lambda request: reply)
    with pytest.raises(ModelError) as raised:
        Mind("claude").act()
    assert (isinstance(raised.value, ModelSetupError), len(requests)) == (False, 1)


@pytest.mark.parametrize("family", APIS)
@pytest.mark.parametrize(
    ("usage", "tokens"),
    [
        ("n/a", 0),
        ([7], 0),
        (dict.fromkeys(("prompt_tokens", "input_tokens"), "7") | {"output_tokens": {}}, 7),
        (dict.fromkeys(("prompt_tokens", "input_tokens"), float("nan")), 0),
        (dict.fromkeys(("completion_tokens", "output_tokens"), -5), 0),
    ],
)
def test_a_malformed_usage_costs_nothing(serve, family, usage, tokens):
    serve(lambda request: (200, in_kind(request, f"FAIL {REFUSAL}")[1] | {"usage": usage}))
    mind = Mind(family)
    assert mind.deeds() == REFUSED
    assert (mind.report("input_tokens"), mind.report("output_tokens")) == (tokens, 0)
