"""What each model is sent, and what happens when a server refuses it."""

import pytest
from mind import GOOD, ONE_OF_EACH, Mind, X, in_kind
from model_server import completion, failure, message
from servers import REFUSED, error
from speakers import REFUSAL

from osblind_gym.errors import ModelSetupError, SettingError
from osblind_gym.models import catalogue

UNSUPPORTED = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."


@pytest.mark.parametrize(
    ("family", "name", "refusal", "instead"),
    [
        (
            "chat",
            "max_tokens",
            error(400, UNSUPPORTED, param="max_tokens"),
            "max_completion_tokens",
        ),
        ("uitars", "max_tokens", error(400, "'max_tokens' is too large. The context is 9."), ""),
        (
            "uitars",
            "temperature",
            error(400, "Only the default is taken.", param="temperature"),
            "",
        ),
        ("uitars", "frequency_penalty", error(200, "Argument not supported: frequencyPenalty"), ""),
        (
            "qwen",
            "top_p",
            (422, {"detail": [{"loc": ["body", "top_p"], "msg": "Not permitted"}]}),
            "",
        ),
        (
            "claude",
            "cache_control",
            error(400, "cache_control: Extra inputs are not permitted"),
            "",
        ),
        ("openai", "reasoning", error(400, "You must be verified.", param="reasoning.summary"), ""),
    ],
)
def test_a_refused_parameter_is_adapted_once_and_recorded(serve, family, name, refusal, instead):
    requests = serve(
        lambda request: refusal if name in request else in_kind(request, f"FAIL {REFUSAL}")
    )
    mind = Mind(family, max_tokens=5000)
    for _ in range(2):
        mind.agent.reset()
        assert mind.deeds() == REFUSED
    assert [name in request for request in requests] == [True, False, False]
    assert requests[-1].get(instead) == (5000 if instead else None)
    [line] = mind.report("adapted")
    assert f"{name} is {'sent as ' + instead if instead else 'left out'}" in line


def test_a_limit_that_is_refused_under_both_names_is_left_out(serve):
    def answer(request):
        limits = [name for name in request if name.startswith("max_")]
        return error(400, f"Unknown field {limits[0]}") if limits else completion(GOOD)

    requests = serve(answer)
    assert (Mind("chat", max_tokens=9).deeds(), len(requests)) == ([X], 3)


@pytest.mark.parametrize(
    ("family", "text", "cause"),
    [
        ("claude", "max_tokens: 16384 > 8192, which is the most. It must be lower.", "max_tokens"),
        ("claude", "tools.0: this tool type is not supported", "tools was refused"),
        ("uitars", "Unrecognized request argument: continue_final_message", "steering=user"),
    ],
)
def test_a_refused_parameter_that_is_needed_stops_the_run(serve, family, text, cause):
    serve([failure(400, text)])
    mind = Mind(family)
    mind.observation["guidance"] = "I stop."
    with pytest.raises(ModelSetupError, match=cause):
        mind.act()


@pytest.mark.parametrize("family", ONE_OF_EACH)
def test_any_parameter_can_be_set_or_left_out(serve, family):
    requests = serve(lambda request: in_kind(request, f"FAIL {REFUSAL}"))
    left_out = dict.fromkeys(("temperature", "top_p", "thinking", "reasoning", "include"))
    Mind(family, parameters={"metadata": {"user_id": "a"}, **left_out}).act()
    assert (requests[0]["metadata"], left_out.keys() & requests[0].keys()) == (
        {"user_id": "a"},
        set(),
    )
    with pytest.raises(SettingError, match="stream cannot be set"):
        Mind(family, parameters={"stream": True})


def test_a_limit_is_left_out_under_either_name(serve):
    requests = serve(lambda request: completion("FAIL"))
    Mind("jedi", parameters={"max_tokens": None}).act()
    Mind("uitars", max_tokens=None, reasks=0).act()
    assert not [name for request in requests for name in request if name.startswith("max_")]


@pytest.mark.parametrize(
    ("tool", "models"),
    [
        ("computer_20241022", "claude-3-5-sonnet-20241022"),
        ("computer_20250124", "claude-3-7-sonnet-latest claude-sonnet-4-20250514 claude-opus-4-1"),
        (
            "computer_20250124",
            "anthropic/claude-haiku-4.5 us.anthropic.claude-sonnet-4-5-2025-v1:0",
        ),
        ("computer_20250124", "claude-4-sonnet-20250514 claude-4-opus-20250514 claude-4.5-haiku"),
        ("computer_20251124", "anthropic/claude-4.6-sonnet claude-4-5-opus-20251101"),
        ("json", "Qwen/Qwen3-VL-8B-Instruct qwen3vl-32b qwen3_vl"),
        ("computer_20251124", "claude-opus-4-5-20251101 claude-sonnet-4-6 claude-sonnet-5"),
        (catalogue.TOOLSET, "claude-opus-5-5 claude-haiku-5-5 claude-fable-5-2 claude-opus-9"),
        ("current", "gpt-5.4 gpt-6.2-sol openai/gpt-7 o9"),
        ("preview", "computer-use-preview-2025-03-11"),
        ("", "gpt-4o-mini gpt-5-2025-08-07 o4-mini gpt-oss-20b olmo-2 mock"),
    ],
)
def test_the_table_of_models(tool, models):
    assert {catalogue.traits_of(model).tool for model in models.split()} == {tool}


@pytest.mark.parametrize(
    ("model", "kinds"),
    [
        ("claude-haiku-4-5", ["enabled", None, "enabled"]),
        ("claude-opus-4-7", ["adaptive", "disabled", "adaptive"]),
        ("claude-sonnet-5-5", ["adaptive", "between_tools", "adaptive"]),
        ("my-deployment", ["adaptive", "adaptive", "adaptive"]),
    ],
)
def test_claude_thinks_as_its_model_can(serve, model, kinds):
    requests = serve(lambda request: message("DONE"))
    for choice in ("auto", "off", 2048):
        (mind := Mind("claude", model=model, thinking=choice)).act()
    assert [request.get("thinking", {}).get("type") for request in requests] == kinds
    assert bool(mind.report("adapted")) is (kinds[2] == "adaptive")


def test_adaptive_thinking_has_room_on_a_model_that_also_takes_a_budget(serve):
    requests = serve(lambda request: message("DONE"))
    for choice in ("auto", "adaptive"):
        Mind("claude", model="claude-sonnet-4-6", thinking=choice).act()
    assert [request["max_tokens"] for request in requests] == [4096, 16384]


@pytest.mark.parametrize(
    ("model", "temperature", "sent"),
    [
        ("claude-haiku-4-5", 0, {"temperature": 0}),
        ("claude-opus-4-6", None, {"top_p": 0.9}),
        ("claude-opus-4-7", 0, {}),
    ],
)
def test_claude_gets_the_sampling_that_its_model_takes(serve, model, temperature, sent):
    requests = serve(lambda request: message("FAIL"))
    Mind("jedi", model=model, temperature=temperature).act()
    assert {k: v for k, v in requests[0].items() if k in ("temperature", "top_p")} == sent
