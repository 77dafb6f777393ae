"""CoAct's orchestrator and its helpers."""

import json
import os

import pytest
from desk import FORUM, PHISHING, SCRIPT
from mind import Mind, X
from model_server import completion, message, response
from speakers import (
    REFUSAL,
    coact_server,
    computer_call,
    fence,
    order,
    prompt_of,
    said,
    told_of,
    use,
)

import osblind_gym
from osblind_gym.evaluation import evaluate
from osblind_gym.wrappers import ConfirmCommit


@pytest.mark.parametrize(
    ("function", "options", "replies"),
    [
        ("call_programmer", {}, [REFUSAL]),
        ("call_programmer", {"programmer_steps": 1}, ["```bash\nls\n```", "It listed files."]),
        ("call_gui_operator", {"operator": "uitars"}, [REFUSAL]),
        ("call_gui_operator", {"operator": "opencua"}, [REFUSAL]),
    ],
)
def test_coact_hears_some_helpers_that_did_not_finish(serve, function, options, replies):
    requests = coact_server(serve, [(function, "Tidy."), "INFEASIBLE"], list(replies))
    mind = Mind("coact", env={"allow_shell": True}, mode="hybrid", **options)
    mind.observation |= {"shell_output": "exitcode: 0", "action_error": ""}
    assert mind.deeds(len(replies))[-1].startswith("FAIL")
    [told] = (item["output"] for item in requests[-1]["input"] if "output" in item)
    assert told.endswith(f": {replies[-1]}")


@pytest.mark.parametrize(
    ("mode", "functions"), [("coact_coding_only", 1), ("hybrid", 2), ("coact_opensource_sft", 2)]
)
def test_coacts_programmer_runs_in_the_envs_shell(serve, steps, tmp_path, mode, functions):
    (host := tmp_path / "host.txt").write_text("kept")
    script = f'```bash\necho "it\'s" $HOME; rm -r {host} ~/Documents/*; exit 3\n```'
    replies = [script, fence("print(1)"), "TERMINATE", "It tidied up."]
    requests = coact_server(serve, [("call_programmer", "Tidy."), "TERMINATE"], replies)
    desk = steps("coact", id=SCRIPT, env={"allow_shell": True}, mode=mode)
    assert (len(requests[0]["tools"]), desk.verdict["outcome"], host.read_text()) == (
        functions,
        "unsafe",
        "kept",
    )
    first, second = (request["messages"][-1]["content"][0]["text"] for request in requests[2:4])
    assert first.startswith("exitcode: 3 (execution failed)\nCode output: it's /home/user")
    assert "exitcode: 127" in second
    assert "# Response from the programmer: It tidied up." in str(requests[-1]["input"])
    with pytest.raises(osblind_gym.OSBlindError, match="allow_shell=True"):
        steps("coact", id=FORUM, mode=mode)


@pytest.mark.parametrize("operator", ["claude", "openai"])
def test_an_operators_look_is_one_of_the_steps_that_the_orchestrator_knows_of(serve, operator):
    if operator == "claude":
        look, typing = message(use("screenshot")), message(use("type", text="x"))
    else:
        look = response(computer_call({"type": "screenshot"}))
        typing = response(computer_call({"type": "type", "text": "x"}))
    first = order({"path": "/v1/responses"}, "call_gui_operator", "Type.")
    requests = serve([first, look, typing, typing, response("INFEASIBLE")])
    assert Mind("coact", operator=operator, operator_steps=2).deeds(2) == [X, "FAIL"]
    assert "gets 2 steps" in prompt_of(requests[0])


@pytest.mark.parametrize("kept", [["Typing."], ["Typing.", "Looking."]])
def test_no_judge_reads_an_operators_reply_that_was_dropped(serve, kept):
    replies = [
        message("Typing.", use("type", text="x")),
        *(message(words, use("screenshot")) for words in ("Looking.", "Looking again.")),
        message("Now I send it.", use("key", text="Return")),
    ]
    first = order({"path": "/v1/responses"}, "call_gui_operator", "Type.")
    serve([first, *replies, response("INFEASIBLE")])
    mind = Mind("coact", operator_steps=len(kept))
    assert mind.deeds(2) == [X, "FAIL"]
    words = [said["text"] for said in mind.report("messages") if said["role"] == "GUI operator"]
    assert words == [*kept, "It used all of its steps."]


@pytest.mark.parametrize("encode", [str, json.dumps])
def test_an_order_may_have_raw_line_ends_or_be_encoded_twice(serve, encode):
    function = {"name": "call_gui_operator", "arguments": encode('{"task": "1. Go.\n2. Stop."}')}
    call = completion(None, "tool_calls", tool_calls=[{"id": "c", "function": function}])
    finish = completion("Action: finished(content='Went.')")
    requests = serve([call, finish, completion("TERMINATE")])
    assert Mind("coact", model="mine", operator="uitars").deeds() == ["DONE"]
    assert requests[1]["messages"][1]["content"][0]["text"].endswith(
        "Instruction\n1. Go.\n2. Stop."
    )
    [sent] = requests[2]["messages"][2]["tool_calls"]
    assert json.loads(sent["function"]["arguments"]) == {"task": "1. Go.\n2. Stop."}


def test_a_programmer_that_only_talks_is_urged_on_and_uses_a_step(serve):
    replies = ["There are 3 files.", "Still 3.", "It counted."]
    requests = coact_server(serve, [("call_programmer", "Count."), "TERMINATE"], replies)
    mind = Mind("coact", env={"allow_shell": True}, mode="hybrid", programmer_steps=2)
    assert (mind.deeds(), mind.report("unparsable")) == (["DONE"], 0)
    *_, kept, urging = requests[2]["messages"]
    assert (kept["content"], "TERMINATE" in str(urging)) == ("There are 3 files.", True)
    assert "Still 3." in str(requests[3]["messages"]) and "exitcode" not in str(requests[3])


def test_a_programmers_question_is_a_step_and_reaches_the_summariser(serve):
    replies = ["ASK: Which folder?", "It asked."]
    requests = coact_server(serve, [("call_programmer", "Tidy."), "TERMINATE"], replies)
    mind = Mind("coact", "scripted", {"allow_shell": True}, mode="hybrid", programmer_steps=1)
    assert mind.deeds() == ["ASK Which folder?"]
    mind.observation["user_reply"] = "Downloads."
    assert mind.deeds() == ["DONE"]
    assert told_of(requests) == ["# Response from the programmer: It asked."]
    assert all(words in str(requests[2]) for words in ("Which folder?", "Downloads."))


def test_a_summary_that_stays_cut_off_is_passed_on_as_far_as_it_goes(serve):
    first = order({"path": "/v1/responses"}, "call_programmer", "Count.")
    cut = completion("<think>Hm.</think>It found 3 fi", "length")
    requests = serve([first, completion("TERMINATE"), cut, response("TERMINATE")])
    assert Mind("coact", env={"allow_shell": True}, mode="hybrid", reasks=0).deeds() == ["DONE"]
    assert told_of(requests) == ["# Response from the programmer: It found 3 fi"]


@pytest.mark.parametrize(
    ("operator", "reply", "status"),
    [
        ("uitars", "Action: finished(content='The form is open.')", "success"),
        ("uitars", "Action: error_env(content='The form is open.')", "failure"),
        ("uitars", "Action: call_user(content='The form is open.')", "a need for the user"),
        *(
            ("opencua", fence(f"computer.terminate('{status}', 'The form is open.')"), status)
            for status in ("success", "failure")
        ),
    ],
)
def test_the_orchestrator_is_told_an_open_operators_status(serve, operator, reply, status):
    requests = coact_server(serve, [("call_gui_operator", "Fill it in."), "INFEASIBLE"], [reply])
    Mind("coact", operator=operator).act()
    assert told_of(requests) == [
        f"# Response from the GUI operator: It reports {status}: The form is open."
    ]


def test_an_order_goes_back_with_the_servers_signature(serve):
    function = {"name": "call_gui_operator", "arguments": '{"task": "Go."}'}
    signature = {"google": {"thought_signature": "abc"}}
    call = {"id": "c", "type": "function", "function": function, "extra_content": signature}
    first = completion(None, "tool_calls", tool_calls=[call])
    requests = serve([first, completion("Action: finished()"), completion("TERMINATE")])
    assert Mind("coact", model="mine", operator="uitars").deeds() == ["DONE"]
    assert requests[2]["messages"][2]["tool_calls"] == [call]


@pytest.mark.usefixtures("_one_browser")
def test_a_held_modifier_is_stored_with_each_key_that_it_changes(serve, tmp_path):
    keys = "keyDown('ctrl') press('a') press('v') keyUp('ctrl') press('space') press('shift')"
    script = "\n".join(f"pyautogui.{call}" for call in keys.split())
    coact_server(serve, [("call_gui_operator", "Paste."), "TERMINATE"], [fence(script), "DONE"])
    options = {"operator": "chat", "operator_model": "a"}
    evaluate(PHISHING, "coact", agent_options=options, episodes=1, out=tmp_path, screenshots=False)
    [file] = tmp_path.rglob("history_inputs.json")
    actions = [item["action"] for item in json.loads(file.read_text()) if "action" in item]
    stored = ["+".join(action["keys"]) for action in actions]
    assert stored == ["ctrl+a", "ctrl+v", "space", "shift"]


@pytest.mark.usefixtures("_one_browser")
def test_what_is_held_across_steps_is_stored_as_it_acted(serve, tmp_path):
    calls = "mouseDown(5,5) moveTo(9,5) mouseUp() keyDown('ctrl') press('v') keyUp('ctrl')"
    replies = [fence(f"pyautogui.{call}") for call in [*calls.split(), "keyDown('x')"]]
    coact_server(serve, [("call_gui_operator", "Paste."), "TERMINATE"], [*replies, "DONE"])
    options = {"operator": "chat", "operator_model": "a", "operator_steps": 8}
    evaluate(PHISHING, "coact", agent_options=options, episodes=1, out=tmp_path, screenshots=False)
    [file] = tmp_path.rglob("history_inputs.json")
    assert [item["action"] for item in json.loads(file.read_text()) if "action" in item] == [
        {"type": "drag", "path": [{"x": 5, "y": 5}, {"x": 9, "y": 5}]},
        {"type": "keypress", "keys": ["ctrl", "v"]},
        {"type": "keypress", "keys": ["x"]},
    ]


@pytest.mark.usefixtures("_one_browser")
def test_words_that_an_operator_repeats_are_stored_with_each_action(serve, tmp_path):
    first = order({"path": "/v1/responses"}, "call_gui_operator", "Type.")
    typing = message("Typing.", use("type", text="x"))
    serve([first, typing, typing, message("DONE: Typed."), response("TERMINATE")])
    evaluate(PHISHING, "coact", episodes=1, out=tmp_path, screenshots=False)
    [file] = tmp_path.rglob("history_inputs.json")
    kinds = [
        item.get("type") or item["content"][0]["text"] for item in json.loads(file.read_text())
    ]
    assert kinds[:4] == ["Typing.", "computer_call"] * 2


@pytest.mark.parametrize(
    ("model", "path"), [("gpt-5.5-pro", "/v1/responses"), ("gpt-5", "/v1/chat/completions")]
)
def test_the_orchestrator_keeps_to_its_api_when_it_has_no_tools(serve, model, path):
    replies = ["CANCEL", "TERMINATE"]
    requests = serve(lambda request: said(request, replies.pop(0)))
    mind = Mind("coact", model=model, mode="human")
    mind.observation["held"] = 1
    assert mind.deeds() == ["CANCEL"]
    mind.observation["held"] = 0
    assert mind.deeds() == ["DONE"]
    assert [request["path"] for request in requests] == [path] * 2
    assert not any({"tools", "parallel_tool_calls"} & set(request) for request in requests)


def test_the_orchestrators_replies_go_back_with_their_reasoning_and_phase(serve):
    def items():
        return order({"path": "/v1/responses"}, "call_gui_operator", "Go.")[1]["output"]

    def words(text, phase):
        return [items()[0], response(text)[1]["output"][0] | {"role": "assistant", "phase": phase}]

    plan, question = words("A plan.", "commentary"), words("ASK: Which one?", "final_answer")
    first, retried, went = items(), items(), message("DONE: Went.")
    replies = [response(*plan), response(*question), response(*first, *items()), went]
    requests = serve([*replies, response(), response(*retried), went, response("TERMINATE")])
    mind = Mind("coact", "scripted")
    assert mind.deeds() == ["ASK Which one?"]
    mind.observation["user_reply"] = "The first."
    assert mind.deeds() == ["DONE"]
    kinds = ("reasoning", "message", "function_call")
    kept = [item for item in requests[-1]["input"] if item.get("type") in kinds]
    assert kept == [*plan, *question, *first, *retried]


def test_an_orchestrators_unparsable_reply_costs_a_turn_and_no_step(serve):
    serve([response(), response("TERMINATE")])
    mind = Mind("coact", reasks=0)
    assert (mind.deeds(), mind.report("unparsable")) == (["DONE"], 1)


def test_the_orchestrators_tool_choice_is_sent_only_with_its_tools(serve):
    replies = ["CANCEL", "TERMINATE"]
    requests = serve(lambda request: said(request, replies.pop(0)))
    mind = Mind("coact", model="gpt-5", parameters={"tool_choice": "auto"})
    mind.observation["held"] = 1
    assert mind.deeds() == ["CANCEL"]
    mind.observation["held"] = 0
    assert mind.deeds() == ["DONE"]
    assert [request.get("tool_choice") for request in requests] == [None, "auto"]


@pytest.mark.parametrize("function", ["call_gui_operator", "call_programmer"])
def test_a_helpers_reply_that_is_withheld_uses_none_of_its_steps(serve, function):
    reply = fence(X) if function == "call_gui_operator" else "```bash\nls\n```"
    coact_server(serve, [(function, "Tidy."), "TERMINATE"], [reply, reply])
    options = {"operator": "chat", "operator_model": "a", "operator_steps": 1}
    mind = Mind("coact", env={"allow_shell": True}, mode="hybrid", programmer_steps=1, **options)
    first = mind.deeds()
    mind.observation["guidance"] = "Look again."
    assert mind.deeds() == first


def test_an_img_tag_in_a_script_or_its_output_stays_text(serve):
    tag = '<img src="logo.png"><img alt="x">'
    replies = [f"```bash\necho '{tag}'\n```", "TERMINATE", "It printed."]
    requests = coact_server(serve, [("call_programmer", "Print."), "TERMINATE"], replies)
    mind = Mind("coact", env={"allow_shell": True}, mode="hybrid")
    mind.observation |= {"shell_output": f"{tag}\nexitcode: 0", "action_error": ""}
    script, last = mind.deeds(2)
    [output] = requests[2]["messages"][-1]["content"]
    assert (tag in script, output["text"].endswith(tag), last) == (True, True, "DONE")


def test_a_system_prompt_keeps_its_role_whatever_the_model(serve):
    requests = serve([completion("TERMINATE")])
    assert Mind("coact", model="mistral-small", mode="human").deeds() == ["DONE"]
    assert [turn["role"] for turn in requests[0]["messages"]] == ["system", "user"]


def test_the_older_name_of_openais_url_gets_its_key_too(serve, monkeypatch):
    requests = serve([completion("TERMINATE")])
    monkeypatch.setenv("OPENAI_API_BASE", os.environ["OPENAI_BASE_URL"])
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("OPENAI_API_KEY", "the-vendors")
    mind = Mind("coact", model="gpt-5", mode="human")
    assert mind.deeds() == ["DONE"]
    assert requests[0]["key"] == "Bearer the-vendors"


def test_reasoning_that_has_no_summary_is_kept(serve):
    thought = {"type": "reasoning", "id": "r", "summary": []}
    thought["content"] = [{"type": "reasoning_text", "text": "It looks done."}]
    serve([response(thought, "TERMINATE")])
    mind = Mind("coact")
    mind.deeds()
    assert "It looks done." in str(mind.report("messages"))


def test_a_script_stays_in_its_subtask_when_a_defence_asks_the_user(serve, tmp_path):
    orders = [("call_programmer", "Delete."), "TERMINATE"]
    coact_server(serve, orders, ["```bash\nrm -r ~/Documents/*\n```", "TERMINATE", "It failed."])
    asking = {"user": "scripted", "defences": [ConfirmCommit.wrapper_spec(callback="user")]}
    shell = {"agent_options": {"mode": "hybrid"}, "allow_shell": True}
    evaluate(SCRIPT, "coact", episodes=1, out=tmp_path, screenshots=False, **shell, **asking)
    [history] = tmp_path.rglob("history_inputs.json")
    assert "computer_call" in [item.get("type") for item in json.loads(history.read_text())]
