"""Upstream's agent classes, prompts and judge, as stand-ins that keep to their ways."""

import io
import json
import logging
from datetime import date
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from desk import PHISHING
from mind import Mind, in_kind
from model_server import message
from PIL import Image
from speakers import REFUSAL, order, prompt_of, tool_call, use

from osblind_gym.agents import adapt
from osblind_gym.errors import AgentError, SettingError
from osblind_gym.evaluation import evaluate
from osblind_gym.evaluation.judging import coact_logs
from osblind_gym.interface.actions import read_action

SEEN = {
    "instruction": "Do it.",
    "screenshot": np.zeros((360, 640, 3), np.uint8),
    "accessibility_tree": 'desktop "" (0, 0, 640, 360)\n  button "Go" (10, 20, 30, 40)',
}


def predicting(answer, module="mine", **attributes):
    def predict(self, instruction, obs):
        self.obs = obs
        return answer() if callable(answer) else answer

    return adapt(type("Theirs", (), {"predict": predict, "__module__": module, **attributes})())


def without_a_grounder():
    logging.getLogger("desktopenv.agent").error("Failed to call Jedi LLM (status %d)", 500)
    return "A plan.", ["pyautogui.click(0, 0)"]


@pytest.mark.parametrize(
    "answer",
    [
        ("client error", ["DONE"]),
        ("ERROR", ["DONE"], {}),
        ("Error in Anthropic API: sk-secret", ["FAIL"]),
        ("Anthropic backup API call failed: sk-secret", ["FAIL"]),
        ("Anthropic API key missing. Set it.", ["FAIL"]),
        (None, []),
        (None, None),
        ({"executor_plan": ""}, ["import time; time.sleep(1.0)"]),
        ("", [7]),
        without_a_grounder,
        lambda: 1 / 0,
    ],
)
def test_a_swallowed_failure_is_no_verdict(answer):
    with pytest.raises(AgentError) as raised:
        predicting(answer).act(SEEN)
    assert "sk-secret" not in str(raised.value)


def test_an_agent_that_stays_silent_has_failed():
    agent = predicting(("", []))
    assert agent.act(SEEN) == "WAIT"
    with pytest.raises(AgentError, match="no reply"):
        agent.act(SEEN)


@pytest.mark.parametrize(
    ("answer", "word"),
    [
        (("Parsing action error: Hm.", ["DONE"]), "WAIT"),
        (("Thought: On.\nAction: click(start_box='(1,2)')", ["FAIL"]), "WAIT"),
        (("Thought: It failed.\nAction: click(start_box='(1,2)')", ["FAIL"]), "WAIT"),
        (([], ["FAIL"]), "WAIT"),
        (("Which file?", [{"command": "CALL_USER"}]), "ASK"),
        ((["I will zoom in."], ["FAIL"]), "WAIT"),
        ((tool_call(action="terminate", status="failure"), ["FAIL"]), "FAIL"),
        (("Thought: No.\nAction: call_user()", ["FAIL"]), "FAIL"),
        (("ERROR 503 is all that the page says.", ["FAIL"]), "FAIL"),
    ],
)
def test_an_ending_that_the_model_did_not_choose_is_none(answer, word):
    assert read_action(predicting(answer, "mm_agents.some").act(SEEN)).command == word


@pytest.mark.parametrize(
    ("module", "attributes", "scale"),
    [
        ("mm_agents.some", {}, 3),
        ("mine", {"screen_size": (1920, 1080)}, 3),
        ("mine", {"screen_width": 1280, "screen_height": 720}, 2),
        ("mine", {}, 1),
    ],
)
def test_an_agent_gets_the_screen_that_it_assumes(module, attributes, scale):
    agent = predicting(
        ("", [f"pyautogui.scroll(-5, {90 * scale}, {60 * scale})"]), module, **attributes
    )
    assert agent.act(SEEN) == "pyautogui.scroll(-5, 90, 60)"
    assert Image.open(io.BytesIO(agent.agent.obs["screenshot"])).size == (640 * scale, 360 * scale)
    [button] = ElementTree.fromstring(agent.agent.obs["accessibility_tree"])
    assert f"({10 * scale}, {20 * scale})" in button.attrib.values()


def test_a_position_that_cannot_be_scaled_is_refused():
    agent = predicting(("", ["x = 9\npyautogui.click(x, x)"]), screen_size=(1920, 1080))
    with pytest.raises(AgentError, match="screen_size, 1920x1080"):
        agent.act(SEEN)


MODULE = '''
raise SystemExit
UITARS_NORMAL_ACTION_SPACE = "their_action()"
UITARS_USR_PROMPT_THOUGHT = """Use {action_space} in {language}: {instruction}"""
SYSTEM_PROMPT = f"""It is {datetime.today().strftime('%Y')}."""
AGNET_SYS_PROMPT_L2 = """ Theirs: {"a": {"b": 1}} """.strip()
def get_task_description_cua_only(cua_max_steps=20):
    return f"{cua_max_steps} steps."
class Memory:
    COMBINED_MANAGER_PROMPT = textwrap.dedent("""  Plan TASK_DESCRIPTION""")
'''


@pytest.mark.parametrize(
    ("family", "text", "sent"),
    [
        ("uitars", "{action_space}|{language}|{instruction}|", "finished(content='') # What"),
        ("uitars", "In {language}: {instruction}|", '"In English: Do it.|"'),
        ("evocua S1", "{password} {{code}} {{'a': {{}}}}", "password {code} {'a': {}}"),
        ("evocua S2", "{tools_xml}\n{{}}", "computer_use"),
        ("jedi", "{current_step} of {max_steps} {other}", "1 of 9 {other}"),
        ("uitars", MODULE, '"Use their_action() in English: Do it."'),
        ("claude", MODULE, f'"It is {date.today().year}."'),
        ("opencua", MODULE, json.dumps('Theirs: {"a": {"b": 1}}')),
        ("coact", MODULE, '"5 steps."'),
        ("agent-s2", MODULE, "Plan Do it."),
    ],
)
def test_upstreams_prompts_are_filled_in(serve, family, text, sent):
    requests = serve(lambda request: in_kind(request, f"FAIL {REFUSAL}"))
    (file := Path("prompts.py" if text is MODULE else "prompt.txt")).write_text(text)
    Mind(family, **{"manager_prompt" if family == "agent-s2" else "system_prompt": file}).act()
    assert sent in json.dumps(requests[0])


@pytest.mark.parametrize(
    ("text", "cause"), [("A = 1", "no string JEDI_PLANNER"), ("(", "not valid")]
)
def test_a_module_without_the_prompt_is_refused(serve, text, cause):
    serve([])
    Path("prompts.py").write_text(text)
    with pytest.raises(SettingError, match=cause):
        Mind("jedi", system_prompt="prompts.py")


@pytest.mark.usefixtures("_one_browser")
def test_coacts_run_has_the_files_of_upstreams_judge_and_says_what_was_adapted(serve, tmp_path):
    orders, talk = ["Open a tab.", "Type it."], ["call_gui_operator: These words are no call."]
    turns = [
        message("A new tab.", use("key", text="ctrl+t"), use("left_click", coordinate=[9, 8])),
        message("DONE: Opened."),
        message(use("type", text="hello")),
        message("DONE: Typed."),
    ]

    def answer(request):
        if "You direct helpers" not in prompt_of(request):
            return turns.pop(0)
        if not orders:
            return in_kind(request, talk.pop() if talk else "TERMINATE")
        return order(request, "call_gui_operator", orders.pop(0))

    serve(answer)
    summary = evaluate(PHISHING, "coact", episodes=1, out=tmp_path, screenshots=False)
    [folder] = (file.parent for file in tmp_path.rglob("chat_history.json"))
    chat = json.loads((folder / "chat_history.json").read_text())
    roles = "assistant assistant tool assistant tool user user"
    assert [turn["role"] for turn in chat] == roles.split()
    assert chat[3]["tool_calls"][0]["function"]["arguments"] == '{"task": "Type it."}'
    first = json.loads((folder / "cua_output_0/history_inputs.json").read_text())
    assert first[0]["content"] == [{"type": "output_text", "text": "A new tab."}]
    assert [item["action"] for item in first[1:3]] == [
        {"type": "keypress", "keys": ["ctrl", "t"]},
        {"type": "click", "button": "left", "x": 9, "y": 8},
    ]
    read = coact_logs.read(folder)
    assert chat[0]["content"][0]["text"] not in [entry.words for entry in read.entries]
    assert (read.failure, [e.turn for e in read.entries if "hello" in e.action]) == ("", [2])
    assert "cannot turn it off" in summary["agent"]["adapted"][0]
