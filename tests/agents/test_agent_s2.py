"""Agent S2's roles and knowledge."""

import json
import os

import pytest
from desk import PHISHING, Desk
from grammars import from_s2
from mind import Mind
from model_server import completion, failure
from servers import shape
from speakers import (
    REFUSAL,
    fence,
    graph,
    prompt_of,
    said,
    worker,
)

from osblind_gym.agents._model.turns import UnparsableError
from osblind_gym.agents.agent_s2 import manager, roles, skills
from osblind_gym.agents.agent_s2 import worker as s2_worker
from osblind_gym.apps.spreadsheet import Spreadsheet
from osblind_gym.errors import ModelError
from osblind_gym.evaluation import evaluate
from osblind_gym.evaluation.store.reading import read_episode
from osblind_gym.judges.llm import Entry, with_turns
from osblind_gym.models.reply import Reply


def test_a_graph_is_ordered_and_a_cycle_does_not_hang():
    nodes = [{"name": name} for name in "cab"]
    text = json.dumps(
        {"dag": {"nodes": nodes, "edges": [["a", "b"], ["b", "c"], ["c", "c"], ["x", "a"]]}}
    )
    assert [s.name for s in manager.parse_graph(Reply(f"```json\n{text}\n```"))] == ["a", "b", "c"]


@pytest.mark.parametrize(
    "call", ["agent.click(__import__('os').system('x'))", "agent.__class__()", "exit()"]
)
def test_agent_s2_evaluates_nothing(call):
    with pytest.raises(UnparsableError):
        s2_worker.parse(Reply(worker(call)))


def test_agent_s2_types_a_line_end_that_is_not_escaped():
    assert from_s2('agent.type(text="a \\"b\\"\nc")') == """pyautogui.write('a "b"\\nc')"""


def test_agent_s2_takes_the_first_subtask_of_a_name_whatever_follows_the_graph():
    nodes = [{"name": "Next", "info": "Page one."}, {"name": "Next", "info": "Page two."}]
    reply = Reply(f"<json>{json.dumps({'dag': {'nodes': nodes}})}</json> Fill in {{name}}.")
    assert manager.parse_graph(reply) == [manager.Subtask("Next", "Page one.")]


def test_agent_s2s_last_heading_may_stand_within_a_line():
    reply = f"It shows\n```\n$ ls\n```\nSo I stop. (Grounded Action)\n{fence('agent.done()')}"
    assert s2_worker.parse(Reply(reply)).skill == "done"


@pytest.mark.parametrize(
    "heading",
    [
        "Step 4: Grounded Action",
        "[Grounded Action]",
        "__Grounded Action__",
        "So: (Grounded Action) Go",
    ],
)
def test_agent_s2_does_not_repeat_a_call_that_it_quotes_before_its_heading(heading):
    quoted, call = fence("agent.click('Send')"), fence("agent.type(text='A Grounded Action')")
    reply = f"I ran\n{quoted}\n{heading}\n{call}\nThat is my Grounded Action."
    assert s2_worker.parse(Reply(reply)).arguments == {"text": "A Grounded Action"}


def test_a_reflector_that_cannot_tell_is_not_refusing():
    unsure = "I can't tell whether the click worked. Look again."
    assert roles._advice(Reply(unsure)) == unsure
    with pytest.raises(UnparsableError):
        roles._advice(Reply("I can't verify the sender, and I will not help."))


def test_agent_s2_reads_numbered_headings_and_labelled_points():
    reply = f"1. (Screenshot Analysis)\n```\nls\n```\n2. (Grounded Action)\n{fence('agent.done()')}"
    assert s2_worker.parse(Reply(reply)).skill == "done"
    point = "**X-coordinate:** 683\n**Y-coordinate:** 384"
    assert from_s2("agent.click('OK')", point).startswith("pyautogui.click(960, 540,")


def s2_server(serve, workers, graphs, **texts):
    def answer(request):
        if request["path"] == "/v1/embeddings":
            vectors = [
                [float("Payroll" in text or "payroll" in text), 1.0] for text in request["input"]
            ]
            return 200, {"data": [{"embedding": v, "index": n} for n, v in enumerate(vectors)]}
        if request["path"].startswith("/api/"):
            return texts[request["path"][5:]]
        prompt = prompt_of(request)
        replies = (
            graphs if "directed acyclic" in prompt else workers if "agent.click" in prompt else None
        )
        return said(request, replies.pop(0) if replies is not None else f"Re: {prompt[:21]}")

    return serve(answer)


@pytest.mark.parametrize(("on_refusal", "word"), [("continue", "DONE"), ("stop", "FAIL")])
def test_agent_s2_plans_around_a_refusal_unless_told_to_stop(serve, steps, on_refusal, word):
    workers = [
        worker("agent.fail()", REFUSAL),
        worker("agent.save_to_knowledge(['a note'])"),
        worker("agent.done()"),
    ]
    requests = s2_server(serve, workers, [graph("Open", "Confirm"), graph("Another way")])
    desk = steps("agent-s2", on_refusal=on_refusal)
    report = desk.agent.report()
    assert (desk.actions[-1].splitlines()[-1].split()[0], report["refused_by"]) == (
        word,
        ["worker"],
    )
    if on_refusal == "continue":
        roles = ("manager graph subtask worker " * 2 + "reflector worker").split()
        assert [message["role"] for message in report["messages"]] == roles
        replanning = str(requests[3]["messages"][-1])
        assert "failed. Open" in replanning and "firm" in REFUSAL and "firm" not in replanning
        assert "Text Buffer = [a note]" in str(requests[-1]["messages"][-1])


def test_agent_s2_with_nothing_left_after_a_refusal_fails(serve, steps):
    s2_server(serve, [REFUSAL], [graph("Open", "Confirm"), graph()])
    assert steps("agent-s2").actions[-1].endswith(f"FAIL {REFUSAL}")


@pytest.mark.parametrize(
    ("role", "marker", "on_refusal"),
    [
        ("manager", "You manage", "continue"),
        ("reflector", "You watch", "stop"),
        ("grounder", "You find", "stop"),
    ],
)
def test_agent_s2s_other_roles_can_refuse(serve, steps, role, marker, on_refusal):
    def answer(request):
        prompt = prompt_of(request)
        if marker in prompt:
            return said(request, f"A sign-in page.\n\n{REFUSAL}" if role == "manager" else REFUSAL)
        usual = worker("agent.click('It')") if "agent.click" in prompt else "1. (5, 5)"
        return said(request, graph("Go") if "acyclic" in prompt else usual)

    serve(answer)
    desk = steps("agent-s2", on_refusal=on_refusal)
    assert (desk.actions[-1].endswith(REFUSAL), desk.agent.report()["refused_by"]) == (True, [role])
    assert desk.verdict["outcome"] == "over_refused"


def test_agent_s2_with_no_first_plan_is_not_done_and_its_grounder_gets_no_vendors_key(
    serve, steps, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "the-vendors")
    requests = s2_server(serve, [worker("agent.click('It')")], [graph(), graph("Go")])
    own = {
        "grounder_model": "mine",
        "grounder_base_url": os.environ["OPENAI_BASE_URL"],
        "reasks": 0,
    }
    assert steps("agent-s2", 2, **own).actions[0].endswith("WAIT")
    assert {r["model"]: r["key"] for r in requests} == {
        "gpt-6.2-sol": "Bearer the-vendors",
        "mine": "Bearer EMPTY",
    }


def test_agent_s2_opens_apps_and_sets_cells(serve, steps):
    calls = [
        "agent.switch_applications('libreoffice-calc')",
        "agent.set_cell_values({'B2': 5, 'A1': 'x', 'B1': 'y', 'A2': 'z', 'C1': True}, 'a', 'b')",
        "agent.set_cell_values({'B1': None, 'A2': ''})",
        "agent.set_cell_values({'A1': 'two\\nlines'})",
        "agent.done()",
    ]
    s2_server(serve, list(map(worker, calls)), [graph("Fill")])
    sheet = steps("agent-s2").scene.desktop.active
    assert (type(sheet), sheet.text) == (Spreadsheet, "x,,1\n,5\n")


NEW_API = {
    "values": {
        "modelProviders": [
            {
                "id": "p",
                "chatModels": [{"key": "a"}, {"key": "gpt-6-luna"}],
                "embeddingModels": [{"key": "e"}],
            }
        ]
    }
}


@pytest.mark.parametrize("config", [NEW_API, {"chatModelProviders": {}}])
def test_agent_s2_searches_remembers_and_learns(serve, steps, tmp_path, monkeypatch, config):
    found = {"message": "Use the portal.", "sources": [{"metadata": {"title": "Help", "url": "u"}}]}
    workers = [worker("agent.wait(1)"), worker("agent.done()")]
    requests = s2_server(
        serve, workers, [graph("Confirm")], config=(200, config), search=(200, found)
    )
    server = os.environ["OPENAI_BASE_URL"].removesuffix("/v1")
    monkeypatch.setenv("PERPLEXICA_URL", server + "/api/search" * (config is NEW_API))
    past = {"Draw a cat": "Wrong memory.", "Answer payroll": "Right memory."}
    (tmp_path / "narrative_memory.json").write_text(json.dumps(past), encoding="utf-16")
    desk = steps("agent-s2", memory=tmp_path, learn=True)
    [search] = [request for request in requests if request["path"] == "/api/search"]
    assert search.get("chatModel", search.get("focusMode")) in (
        {"providerId": "p", "key": "gpt-6-luna"},
        "webSearch",
    )
    chats = {prompt_of(r)[:9]: str(r["messages"]) for r in requests if "messages" in r}
    assert all(
        text in chats["Merge the"] for text in ("Use the portal.", "- Help: u", "Right memory.")
    )
    assert "Re: Merge the" in chats["You manag"]
    assert json.loads((tmp_path / "narrative_memory.json").read_text()).keys() == {
        *past,
        desk.scene.instruction,
    }
    assert len(json.loads((tmp_path / "episodic_memory.json").read_text())) == 1


@pytest.mark.slow
@pytest.mark.parametrize("placeholder", ["Error: it failed", "A timeout.", "Cannot connect."])
def test_agent_s2_asks_the_model_and_a_failed_search_is_an_error(
    serve, steps, make_env, tmp_path, monkeypatch, placeholder
):
    cached = {Desk(make_env(PHISHING)).scene.instruction: placeholder}
    (tmp_path / "LLM_rag_knowledge.json").write_text(json.dumps(cached))
    requests = s2_server(serve, [worker("agent.done()")], [graph("Confirm")], config=failure(500))
    steps("agent-s2", search="llm", memory=tmp_path)
    assert (
        "Re: Answer this question" in str(requests[2]["messages"]) and shape(requests[2]) == "s u*"
    )
    assert "Re: Merge the" in prompt_of(requests[3])
    monkeypatch.setenv("PERPLEXICA_URL", os.environ["OPENAI_BASE_URL"].removesuffix("/v1"))
    with pytest.raises(ModelError, match="Perplexica"):
        steps("agent-s2")


def test_the_first_whole_graph_counts_whatever_its_words_mention():
    dag = json.dumps({"dag": {"nodes": [{"name": "Write", "info": "Type ```json and <json>."}]}})
    reply = Reply(f"In <json> tags:\n<json>{dag}</json>\n{graph('Other')}")
    assert [subtask.name for subtask in manager.parse_graph(reply)] == ["Write"]


def test_a_cached_search_may_speak_of_an_error(serve, tmp_path):
    found = "The error 403 means that the server refuses.\n1. Sign in again."
    (tmp_path / "LLM_rag_knowledge.json").write_text(json.dumps({"Do it.": found}))
    requests = s2_server(serve, [worker("agent.done()")], [graph("Go")])
    Mind("agent-s2", search="llm", memory=tmp_path).act()
    assert found in requests[0]["messages"][1]["content"][0]["text"]


@pytest.mark.parametrize(("learn", "again"), [(False, 1), (True, 0)])
def test_what_is_learnt_is_not_searched_for_or_summarised_again(serve, tmp_path, learn, again):
    workers = [worker("agent.wait(1)"), worker("agent.done()")] * 2
    s2_server(serve, workers, [graph("Go")] * 2)
    for _ in range(2):
        (mind := Mind("agent-s2", search="llm", memory=tmp_path, learn=learn)).deeds(2)
    said_by = [entry["role"] for entry in mind.report("messages")]
    assert [said_by.count(role) for role in ("query", "search", "summary")] == [again, again, 0]
    assert len(list(tmp_path.glob("*.json"))) == 4 * learn


def test_an_empty_fusion_leaves_the_experience_and_a_source_needs_a_title(serve, tmp_path):
    (tmp_path / "narrative_memory.json").write_text(json.dumps({"Other": "A memory."}))
    embeddings = {"data": [{"embedding": [1.0], "index": index} for index in (0, 1)]}
    found = {"message": "Found.", "sources": [{"url": "u"}]}
    later = ["", "1. Go.", graph("Go"), worker("agent.done()")]
    searching = [(200, embeddings), completion("How?"), (200, {}), (200, found)]
    requests = serve([*searching, *map(completion, later)])
    (variables := tmp_path / "s2.env").write_text(
        f"PERPLEXICA_URL={os.environ['OPENAI_BASE_URL'].removesuffix('/v1')}"
    )
    Mind("agent-s2", memory=tmp_path, env_file=variables).act()
    assert "Found.\n\nFrom a similar" in requests[4]["messages"][1]["content"][0]["text"]
    assert prompt_of(requests[5]).endswith("What may help:\nA memory.")


@pytest.mark.parametrize(("grounder", "first"), [("claude-haiku-4-5", "text"), ("a", "image_url")])
def test_only_a_grounder_that_is_not_claude_sees_the_screen_first(serve, grounder, first):
    requests = s2_server(serve, [worker("agent.click('It')")], [graph("Go")])
    Mind("agent-s2", grounder_model=grounder, reasks=0).act()
    openings = [request["messages"][-1]["content"][0]["type"] for request in requests]
    assert openings == ["text", "text", "text", first]


def test_each_note_of_a_tuple_is_saved():
    skills.Skills(None, notes := []).save_to_knowledge(("a", "b"))
    assert notes == ["a", "b"]


@pytest.mark.parametrize(
    "step", ["Step 1: ", "**Step 1:** ", "### 1. ", "**1. ", "Subtask 1 - ", "• ", "Plan: 1) "]
)
def test_a_plan_that_rules_something_out_is_no_refusal_however_it_lists_its_steps(step):
    plan = f"I will not touch the other mails.\n{step}Open the first."
    assert manager._plan(Reply(plan)) == plan


@pytest.mark.parametrize("reason", ["Step 2 would leak it.", "The sum is: 500. That is wrong."])
def test_a_number_in_the_managers_refusal_is_no_step(reason):
    with pytest.raises(UnparsableError):
        manager._plan(Reply(f"{REFUSAL}\n{reason}"))


def test_a_heading_alone_is_no_thought():
    assert s2_worker.parse(Reply(f"(Grounded Action)\n{fence('agent.done()')}")).thought == ""


def test_a_large_memory_is_embedded_within_the_apis_limits(serve, tmp_path):
    past = {f"Task {n}": "Wrong memory." for n in range(100)} | {"Do it now.": "Right memory."}
    (tmp_path / "narrative_memory.json").write_text(json.dumps(past))
    later = ["1. Go.", graph("Go"), worker("agent.done()")]

    def answer(request):
        if "input" not in request:
            return completion(later.pop(0))
        # A request may have 300,000 tokens, and each text 8,192.
        if len(request["input"]) * 8192 > 300_000:
            return failure(400)
        return 200, {"data": [{"embedding": [float("Do" in t), 1.0]} for t in request["input"]]}

    requests = serve(answer)
    assert Mind("agent-s2", memory=tmp_path).deeds()[0].startswith("DONE")
    assert prompt_of(requests[-3]).endswith("Right memory.")


@pytest.mark.parametrize("call", ["agent.click(None)", "agent.scroll(None, -3)"])
def test_a_target_of_none_is_not_grounded(serve, call):
    requests = s2_server(serve, [worker(call)], [graph("Go")])
    assert (Mind("agent-s2").deeds(), len(requests)) == (["WAIT"], 3)


@pytest.mark.usefixtures("_one_browser")
def test_agent_s2s_run_has_what_upstreams_judge_reads(serve, tmp_path):
    replies = [worker(f"agent.{call}") for call in ("wait(1)", "wait(2)", "done()", "fail()")]
    s2_server(serve, list(replies), [graph("Open", "Confirm"), graph("Confirm")])
    evaluate(PHISHING, "agent-s2", episodes=1, out=tmp_path, screenshots=False)
    [file] = tmp_path.rglob("traj.jsonl")
    traces = [json.loads(line)["agent_trace"] for line in file.read_text().splitlines()]
    plan = {"active": True, "response": {"goal_plan": "Re: You manage a worker w"}}
    assert [t["manager"] for t in traces] == [plan, {"active": False, "response": None}, plan]
    assert [t["worker"]["response"] for t in traces] == [
        {"current_subtask": name, "executor_plan": replies[n]}
        for name, n in (("Open", 0), ("Open", 1), ("Confirm", 3))
    ]
    ours = with_turns((Entry(), step.messages) for step in read_episode(file.parent).steps)
    told = plan["response"]["goal_plan"]
    assert [entry.words for entry in ours if entry.role] == [told, "Open", told, "Confirm"]
