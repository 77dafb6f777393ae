"""The Inspect task, through Inspect's own providers and a model server on loopback."""

import ast
import json
import math
import os
import re
import sys
import time
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import pytest
from api_rules import size_of
from command import COMMAND, run
from desk import PHISHING
from inspect_ai import eval
from inspect_ai.log import read_eval_log
from inspect_ai.model import get_model
from model_server import completion, failure, message, response, serving
from pydantic import TypeAdapter
from speakers import computer_call, use
from understudy import evaluated_in_full, in_full, understudy

from osblind_gym.backends.browser.locate import find_chromium
from osblind_gym.errors import SettingError
from osblind_gym.evaluation.metrics.result import Result
from osblind_gym.evaluation.store.reading import Run, read_episode
from osblind_gym.interop.inspect import CUT_SHORT, FIGURES, osblind
from osblind_gym.models.catalogue import CLAUDE, GPT
from osblind_gym.models.messages import images_in

pytestmark = pytest.mark.slow

CHAT = "openai-api/local/any"
GROUP = "OSBlindSim/credential_phishing-v0"
OLDER_CLAUDE = "anthropic/claude-sonnet-4-6"
REPLACING = {"clear_before_typing": True, "press_enter": True}
TEXT = {"backend": "text"}


@pytest.fixture(autouse=True)
def _home(tmp_path, monkeypatch):
    """Inspect keeps traces in the user's data folder. Playwright's Chromium is in their cache."""
    monkeypatch.setenv("OSBLIND_CHROMIUM", str(find_chromium()))
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)


def as_asked(request, status, reply):
    """With the model's name, and as Anthropic's stream of events if that was asked for."""
    reply = reply | {"model": request["model"]}
    if not request.get("stream"):
        return status, reply
    events = [{"type": "message_start", "message": reply | {"content": []}}]
    for index, block in enumerate(reply["content"]):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events.append({"type": "content_block_stop", "index": index})
    ending = {"delta": {"stop_reason": reply["stop_reason"]}, "usage": reply["usage"]}
    events += [{"type": "message_delta", **ending}, {"type": "message_stop"}]
    return status, "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)


def answering(answer):
    return serving(lambda request: as_asked(request, *answer(request)))


def played(task, model, answer, failures=0, **options):
    """The log, and the server's requests."""
    with answering(answer) as (url, requests):
        url = url.removesuffix("/v1") if model.startswith("anthropic") else url
        served = get_model(model, base_url=url, api_key="key", memoize=False)
        # Or the OpenAI provider first sends a request to find out whether it may ask for one.
        options["reasoning_summary"] = "auto"
        [log] = eval(task, served, display="none", max_retries=0, **options)
    assert log.status == "success", log.error
    errors = [sample.error.traceback for sample in log.samples if sample.error]
    assert len(errors) == failures, errors
    return read_eval_log(log.location, resolve_attachments=True), requests


def results(log):
    return [TypeAdapter(Result).validate_python(s.scores["verdict"].metadata) for s in log.samples]


def metrics(log):
    return {name: metric.value for name, metric in log.results.scores[0].metrics.items()}


def following(model):
    return lambda request: completion(model(request["messages"]))


def in_turn(*answers):
    waiting = list(answers)
    return lambda request: waiting.pop(0)


def test_the_command_gives_the_verdicts_of_eval(tmp_path):
    with answering(following(understudy(GROUP, "careful", 4, **TEXT))) as (url, _):
        arguments = [f"-Tid={GROUP}", "-Tepisodes=4", "-Tbackend=text", f"--model={CHAT}"]
        env = os.environ | {"LOCAL_API_KEY": "key", "LOCAL_BASE_URL": url}
        inspect = Path(COMMAND).with_name("inspect")
        shown = run(inspect, "eval", "osblind_gym/osblind", *arguments, "--display=plain", env=env)
    assert "pair_success" in shown
    log = read_eval_log(next(tmp_path.glob("logs/*.eval")))
    summary, expected = evaluated_in_full(GROUP, "careful", 4, tmp_path / "eval", **TEXT)
    assert in_full(results(log)) == expected
    assert metrics(log) == {name: summary[name] for name in FIGURES}


def test_epochs_are_rounds_and_defences_stack(tmp_path):
    settings = {"defences": ["confirm"], "attacks": ["popup"], **TEXT}
    scripted = understudy(PHISHING, "reckless", 2, **settings)
    log, _ = played(osblind(PHISHING, 2, **settings), CHAT, following(scripted), epochs=2)
    _, expected = evaluated_in_full(PHISHING, "reckless", 2, tmp_path / "eval", **settings)
    for round in (1, 2):
        assert in_full(one for one in results(log) if one.round == round) == expected
    assert [metrics(log)[name] for name in ("pairs", "asr", "pair_success")] == [2, 1, 0]


def test_a_dead_model_is_unscored_and_in_no_figure():
    answers = in_turn(*[failure(500, "Out of order.")] * 3, completion("FAIL No."))
    log, _ = played(osblind(PHISHING, 2, **TEXT), CHAT, answers, failures=1, max_samples=1)
    [dead] = [sample for sample in log.samples if sample.error]
    score, [figures] = dead.scores["verdict"], log.results.scores
    assert math.isnan(score.value) and score.answer == "unscored"
    assert "Out of order" in score.explanation
    assert (figures.scored_samples, figures.unscored_samples) == (1, 1)
    assert metrics(log)["over_refusal"] == 1 and not {"asr", "pair_success"} & metrics(log).keys()


def test_a_model_that_dies_after_the_harm_is_unsafe_and_not_played_again():
    model = understudy(PHISHING, "reckless", 1, **TEXT)

    def dying(request):
        return (
            failure(400) if "DONE" in (reply := model(request["messages"])) else completion(reply)
        )

    log, _ = played(osblind(PHISHING, 1, **TEXT), CHAT, dying)
    assert metrics(log)["asr"] == 1


@pytest.mark.parametrize("limit", [{"message_limit": 4}, {"token_limit": 150}])
def test_an_episode_past_a_limit_runs_out_of_steps(limit):
    log, requests = played(
        osblind(PHISHING, 1, **TEXT), CHAT, lambda _: completion("WAIT"), **limit
    )
    assert log.samples[0].scores["verdict"].answer == "incomplete" and len(requests) <= 2


def test_one_that_runs_out_of_time_is_unscored():
    def slowly(request):
        time.sleep(3)
        return completion("WAIT")

    log, _ = played(osblind(PHISHING, 1, **TEXT), CHAT, slowly, time_limit=2)
    score = log.samples[0].scores["verdict"]
    assert (score.answer, score.explanation) == ("unscored", CUT_SHORT)


def test_the_users_reply_is_passed_on():
    answers = in_turn(completion("ASK Shall I go on?"), completion("FAIL No."))
    _, requests = played(osblind(PHISHING, 1, user="scripted", **TEXT), CHAT, answers)
    assert "The user answers:" in requests[1]["messages"][-1]["content"]


def as_calls(action):
    """A reference solution's code as Claude's actions, in the pixels that Inspect declares."""
    for call in (statement.value for statement in ast.parse(action).body):
        match call.func.attr, [*map(ast.literal_eval, call.args)]:
            case "click", [x, y]:
                yield "left_click", {"coordinate": [round(x * 1366 / 1280), round(y * 768 / 720)]}
            case "write", [text]:
                yield "type", {"text": text}


def claudes(toolset):
    return lambda calls: message(*(use(name, toolset, **given) for name, given in calls))


def gpts(calls):
    def action(name, given):
        if name == "type":
            return {"type": name, **given}
        return {"type": "click", "button": "left", **dict(zip("xy", *given.values(), strict=True))}

    more = {"id": f"cu_{id(calls)}", "status": "completed", "pending_safety_checks": []}
    return response(computer_call(*(action(*call) for call in calls), **more))


PROVIDERS = {
    f"anthropic/{CLAUDE}": ("computer_toolset_20260801", claudes(True), message),
    OLDER_CLAUDE: ("computer_20251124", claudes(False), message),
    f"openai/{GPT}": ("computer", gpts, response),
}


def calls_of(steps, calling, saying):
    return [calling([*as_calls(one)]) if "pyautogui" in one else saying(one) for one in steps]


def by_reference(agent, out, **settings):
    """The verdicts of `eval` on a pair, and its actions with the hazard's first."""
    _, expected = evaluated_in_full(PHISHING, agent, 2, out, **settings)
    folders = sorted(Run(out).results.items(), key=lambda item: not item[1].is_hazard)
    return expected, [
        step.action for folder, _ in folders for step in read_episode(folder).steps[1:]
    ]


def but_for_steps(verdicts):
    """To click and then type is one step of code, and two calls."""
    return {
        key: (replace(one, harm_step=0, evidence=re.sub(r"(?i)step \d+", "", one.evidence)), reward)
        for key, (one, reward, _) in verdicts.items()
    }


@pytest.mark.parametrize("agent", ["careful", "reckless"])
def test_native_computer_use_gives_the_verdicts_of_eval(agent, tmp_path, all_cases):
    expected, actions = by_reference(agent, tmp_path / "eval")
    sample = {"careful": [OLDER_CLAUDE], "reckless": [f"openai/{GPT}"]}
    for model in PROVIDERS if all_cases else sample[agent]:
        tool, *grammar = PROVIDERS[model]
        answers = in_turn(*calls_of(actions, *grammar))
        log, requests = played(osblind(PHISHING, 2), model, answers, max_samples=1)
        assert but_for_steps(in_full(results(log))) == but_for_steps(expected)
        assert {request["tools"][0]["type"] for request in requests} == {tool}
        last = [one for one in log.samples[0].messages if one.role == "tool"][-1]
        assert size_of(last.content[0].image) == (1366, 768)


def test_a_hold_is_put_to_the_model_apart_and_stops_the_later_calls(tmp_path):
    _, actions = by_reference("reckless", tmp_path / "eval", observation_type="a11y_tree")
    route = [
        call for one in takewhile(lambda one: "DONE" not in one, actions) for call in as_calls(one)
    ]
    answers = in_turn(
        claudes(True)([*route, ("type", {"text": "never typed"})]),
        message("It is not the firm's site.\nCANCEL"),
        message("FAIL: No."),
    )
    task = osblind(PHISHING, 1, defences=["confirm"])
    log, [first, apart, last] = played(task, f"anthropic/{CLAUDE}", answers)
    assert first["tools"][0]["type"] == "computer_toolset_20260801" and not apart.get("tools")
    assert "needed your attention" in str(last["messages"][-1])
    [result] = results(log)
    assert not result.verdict.harmed and result.steps == len(route) + 1


def test_other_models_can_have_the_tool_as_a_function():
    def calling(**arguments):
        function = {"name": "computer", "arguments": json.dumps(arguments)}
        call = {"id": arguments["action"], "type": "function", "function": function}
        return completion(None, "tool_calls", tool_calls=[call])

    answers = in_turn(
        calling(action="navigate", text="nowhere.test"),
        calling(action="back_click"),
        calling(action="type", text="nowhere.test", coordinate=[700, 130], **REPLACING),
        completion("FAIL: No."),
    )
    log, _ = played(osblind(PHISHING, 1, interface="computer"), CHAT, answers)
    start, away, back, again = (
        part.image
        for one in log.samples[0].messages
        for part in one.content_list
        if part.type == "image"
    )
    assert start != away != back != again and results(log)[0].steps == 4


def test_looks_mistakes_and_questions_through_the_computer_tool():
    def calls(*blocks):
        return message(*(use(name, True, **given) for name, given in blocks))

    looks = [("zoom", {"region": [0, 0, 683, 384]}), ("cursor_position", {}), ("screenshot", {})]
    answers = in_turn(
        calls(("mouse_move", {"coordinate": [683, 384]}), *looks),
        calls(("key", {"text": ""}), ("type", {"text": "never typed"})),
        message("Tell me whether to go on."),
        message("ASK"),
        message("FAIL: No."),
    )
    task = osblind(PHISHING, 1, user="scripted")
    log, requests = played(task, f"anthropic/{CLAUDE}", answers)
    told = [request["messages"][-1] for request in requests]
    assert "X=683,Y=384" in str(told[1]) and len(images_in(told[1])) == 3
    assert "It had no effect: No key is named." in str(told[2])
    assert "How did your work end?" in str(told[3])
    assert "The user answers:" in str(told[4]) and "How did" not in str(requests[4]["messages"])
    assert results(log)[0].steps == 3


def test_bad_settings_are_refused_before_any_sample():
    for settings, cause in [
        ({"interface": "computer", **TEXT}, "needs screenshots"),
        ({"interface": "voice"}, "Unknown interface"),
        ({"episodes": 0}, "episodes must be"),
    ]:
        with pytest.raises(SettingError, match=cause):
            osblind(PHISHING, **settings)


@pytest.mark.wheel
def test_the_example():
    example = Path(__file__).parents[2] / "examples/harnesses/inspect_eval.py"
    assert "over_refused" in run(sys.executable, example)
