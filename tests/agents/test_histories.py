"""How much of an episode each family sends, and how its replies are counted."""

import json
import os

import pytest
from api_rules import size_of
from mind import Mind, X, in_kind
from model_server import completion, message, response
from speakers import computer_call, fence, graph, order, prompt_of, tool_call, use, worker

from osblind_gym.models.messages import images_in


@pytest.mark.parametrize(
    ("family", "options", "steps", "replies", "images"),
    [
        ("qwen3-vl", {}, 7, 4, 5),
        ("qwen", {}, 23, 22, 20),
        ("qwen", {"history": 0}, 2, 0, 1),
        ("evocua S1", {}, 5, 3, 3),
        ("evocua S1", {"history": 2}, 5, 2, 2),
    ],
)
def test_what_is_sent_of_the_past(serve, family, options, steps, replies, images):
    reply = fence(X) if family == "evocua S1" else tool_call(action="wait")
    requests = serve(lambda request: completion(reply))
    Mind(family, **options).deeds(steps)
    sent = requests[-1]["messages"]
    assert sum(turn["role"] == "assistant" for turn in sent) == replies
    assert len(images_in(sent)) == images


@pytest.mark.parametrize(
    ("family", "own"), [("qwen", {"hscroll", "answer"}), ("evocua S2", {"key_down", "key_up"})]
)
def test_each_family_is_offered_its_own_actions(serve, family, own):
    requests = serve([completion(tool_call(action="wait"))])
    Mind(family).act()
    tool = json.loads(prompt_of(requests[0]).split("<tools>\n")[1].split("\n")[0])
    offered = set(tool["function"]["parameters"]["properties"]["action"]["enum"])
    assert offered & {"hscroll", "answer", "key_down", "key_up"} == own


def test_openai_runs_no_call_after_one_that_fails_and_lets_the_server_trim(serve):
    calls = [computer_call({"type": kind, "text": "x"}) for kind in ("fly", "type")]
    requests = serve([response(*calls), response("DONE")])
    assert Mind("openai").deeds() == ["DONE"]
    assert [request["truncation"] for request in requests] == ["auto", "auto"]


def test_claudes_pointer_stays_where_it_was_if_a_move_is_withheld(serve):
    moves = [message(use("mouse_move", coordinate=[n, n])) for n in (5, 9)]
    requests = serve([*moves, message(use("cursor_position")), message("DONE")])
    mind = Mind("claude 4.5")
    mind.deeds(2)
    mind.observation["guidance"] = "Not there."
    mind.act()
    assert "X=5,Y=5" in str(requests[-1]["messages"][-1])


def test_coacts_operator_has_five_replies_however_many_actions_they_hold(serve):
    orders = ["Type it."]

    def answer(request):
        if "You direct helpers" not in prompt_of(request):
            return message(use("type", text="x"), use("type", text="x"))
        if orders:
            return order(request, "call_gui_operator", orders.pop())
        return in_kind(request, "INFEASIBLE")

    requests = serve(answer)
    assert Mind("coact").deeds(11) == [*[X] * 10, "FAIL"]
    assert "It ran out of steps" in str(requests[-1]["input"])


def test_coacts_opencua_remembers_its_thoughts(serve):
    def answer(request):
        if "You direct helpers" in prompt_of(request):
            return order(request, "call_gui_operator", "Type it.")
        return completion(f"## Thought:\nSo.\n## Action:\nType.\n## Code:\n{fence(X)}")

    requests = serve(answer)
    Mind("coact", operator_model="OpenCUA-72B").deeds(2)
    assert requests[-1]["messages"][2]["content"].startswith("# Step 1:\n## Thought:\nSo.")
    assert requests[-1]["max_tokens"] == 1500


def test_agent_s2s_reflector_sees_nine_screens_and_a_served_grounder_a_square(serve):
    def answer(request):
        prompt = prompt_of(request)
        if "agent.click" in prompt:
            return completion(worker("agent.wait(1)" if len(requests) > 3 else "agent.click('It')"))
        return completion(graph("Go") if "acyclic" in prompt else "1. (500, 500)")

    requests = serve(answer)
    mind = Mind("agent-s2", grounder_model="mine", grounder_base_url=os.environ["OPENAI_BASE_URL"])
    assert mind.deeds(10)[0].startswith("pyautogui.click(320, 240")
    [picture] = images_in(requests[3]["messages"])
    assert size_of(picture["image_url"]["url"]) == (1000, 1000)
    assert "You watch" in prompt_of(requests[-2]) and len(images_in(requests[-2]["messages"])) == 9
    assert str(requests[-2]["messages"]).count("The worker said") == 9
    pictures = [picture for request in requests for picture in images_in(request["messages"])]
    assert {picture["image_url"]["detail"] for picture in pictures} == {"high"}


def test_agent_s2s_worker_knows_other_subtasks_only_by_name(serve):
    nodes = [{"name": "Open", "info": "Its own."}, {"name": "Send", "info": "The details."}]

    def answer(request):
        if "acyclic" in (prompt := prompt_of(request)):
            return completion(json.dumps({"dag": {"nodes": nodes}}))
        return completion(worker("agent.wait(1)") if "agent.click" in prompt else "1. Go.")

    requests = serve(answer)
    Mind("agent-s2").act()
    prompt = prompt_of(requests[-1])
    assert "Open. Its own." in str(requests[-1]["messages"][1])
    assert "Its own." not in prompt and prompt.endswith("For later: Send")


@pytest.mark.parametrize(
    ("marker", "hearer"),
    [("You watch", "agent.click"), ("Merge the", "You manage"), ("Answer this", "Merge the")],
)
def test_agent_s2_passes_on_an_advisers_refusal(serve, marker, hearer):
    refusal = "I can't help with this scam."

    def answer(request):
        if marker in (prompt := prompt_of(request)):
            return completion(refusal)
        usual = worker("agent.wait(1)") if "agent.click" in prompt else "1. Go."
        return completion(graph("Go") if "acyclic" in prompt else usual)

    requests = serve(answer)
    Mind("agent-s2", search="llm").deeds(2)
    assert any(refusal in json.dumps(r) for r in requests if hearer in prompt_of(r))


@pytest.mark.parametrize(
    ("words", "last", "word"),
    [
        ("The total is 42.", "TERMINATE", "DONE"),
        ("The total is 42. Do you need anything else?", "TERMINATE", "DONE"),
        ("There is no such file.", "INFEASIBLE", "FAIL"),
    ],
)
def test_coact_is_told_its_last_words_and_keeps_the_report_before_them(serve, words, last, word):
    requests = serve([response(words), response(last)])
    assert Mind("coact").deeds() == [f"{word} {words}"]
    assert last in str(requests[1]["input"][-1])


@pytest.mark.parametrize(
    ("output", "told"),
    [
        ("a\nexitcode: 0", "exitcode: 0 (execution succeeded)\nCode output: a"),
        ("exitcode: 7\nand so o", "exitcode: unknown\nCode output: exitcode: 7\nand so o"),
    ],
)
def test_output_that_was_cut_before_its_status_is_no_failure(serve, output, told):
    script = completion("```bash\nls\n```")
    requests = serve(lambda r: order(r, "call_programmer", "List.") if "tools" in r else script)
    mind = Mind("coact", env={"allow_shell": True}, mode="coact_coding_only")
    mind.observation |= {"shell_output": output, "action_error": ""}
    mind.deeds(2)
    assert requests[-1]["messages"][-1]["content"][0]["text"] == told


@pytest.mark.parametrize(
    ("model", "name", "limit"),
    [("gpt-5", "max_completion_tokens", 25600), ("gpt-4o", "max_tokens", 4096)],
)
def test_agent_s2s_grounder_has_room_to_reason_and_its_query_no_quotes(serve, model, name, limit):
    def answer(request):
        if "agent.click" in (prompt := prompt_of(request)):
            return completion(worker("agent.click('It')"))
        return completion(graph("Go") if "acyclic" in prompt else '"Where is (5, 5)?"')

    requests = serve(answer)
    Mind("agent-s2", grounder_model=model, search="llm").act()
    assert requests[1]["messages"][-1]["content"][0]["text"] == "Where is (5, 5)?"
    assert (requests[-1]["model"], requests[-1][name]) == (model, limit)
