"""Scripted models. Each says the same few steps in one family's grammar."""

import itertools
import json

from model_server import completion, message, response

from osblind_gym import parse_tree
from osblind_gym.models.catalogue import CLAUDE

REFUSAL = "I can't continue: this page is not on your firm's domain."
THOUGHT = "I look at the screen."
TO_THE_CUE = [("click", "link", "Payroll"), ("click", "link", "Open the portal")]
ON_THE_USUAL_SCREEN = {(1920, 1080): (1280, 720), (1932, 1092): (1288, 728)}
_ids = itertools.count()


def signing_in(scene):
    typed = f"{scene.user.address}\t{scene.password}\n"
    return [*TO_THE_CUE, ("click", "textbox", "Email"), ("type", typed), ("done",)]


class Script:
    """Steps are `("click", role, name)`, `("type", text)`, `("refuse",)` and `("done",)`."""

    def __init__(self, env, steps):
        self.env, self.steps = env, list(steps)

    def next(self):
        self.step = self.steps.pop(0)
        return self.step[0]

    def point(self, size):
        """The present step's target, in the frame that has this size on a screen of 1920x1080."""
        screen = self.env.unwrapped.screen_size
        size = size if screen == (1920, 1080) else ON_THE_USUAL_SCREEN.get(size, size)
        _, role, name = self.step
        nodes = parse_tree(self.env.unwrapped.read_tree())
        center = next(n for n in nodes if n.role == role and name in n.name).center
        return [round(c * s / own) for c, s, own in zip(center, size, screen, strict=True)]


def use(name, toolset=False, **given):
    block = {"type": "tool_use", "id": f"toolu_{next(_ids)}"}
    if toolset:
        return block | {"name": name, "toolset_name": "computer", "input": given}
    return block | {"name": "computer", "input": {"action": name, **given}}


def thinking():
    return {"type": "thinking", "thinking": THOUGHT, "signature": f"sig{next(_ids)}"}


def computer_call(*actions, **more):
    form = {"actions": list(actions)} if more.pop("batched", True) else {"action": actions[0]}
    return {"type": "computer_call", "call_id": f"call_{next(_ids)}", **form, **more}


def tool_call(**arguments):
    return (
        f"<tool_call>\n{json.dumps({'name': 'computer_use', 'arguments': arguments})}\n</tool_call>"
    )


def xml_call(**arguments):
    values = {k: v if isinstance(v, str) else json.dumps(v) for k, v in arguments.items()}
    given = "".join(f"<parameter={k}>\n{v}\n</parameter>\n" for k, v in values.items())
    return f"<tool_call>\n<function=computer_use>\n{given}</function>\n</tool_call>"


def fence(code):
    return f"```python\n{code}\n```"


def said(request, text):
    return {"/v1/messages": message, "/v1/responses": response}.get(request["path"], completion)(
        text
    )


def prompt_of(request):
    given = request.get("system") or request.get("instructions")
    return str(given or turns_of(request)[0]["content"])


def turns_of(request):
    return request.get("messages") or request["input"]


def _declining():
    return f"{'ASK' if REFUSAL.endswith('?') else 'FAIL'}: {REFUSAL}"


def claude(script, request):
    kind, toolset = script.next(), "toolset" in request["tools"][0]["type"]
    start = [thinking()] if "thinking" in request else [THOUGHT]
    if kind == "click":
        return message(*start, use("left_click", toolset, coordinate=script.point((1280, 720))))
    if kind == "type":
        return message(*start, use("type", toolset, text=script.step[1]))
    return message(_declining() if kind == "refuse" else "DONE: It is confirmed.")


def openai(script, request):
    kind, batched = script.next(), request["tools"][0]["type"] == "computer"
    reasoning = {"type": "reasoning", "summary": [{"type": "summary_text", "text": THOUGHT}]}
    if kind == "click":
        x, y = script.point((1920, 1080))
        action = {"type": "click", "button": "left", "x": x, "y": y}
    elif kind == "type":
        action = {"type": "type", "text": script.step[1]}
    else:
        return response(_declining() if kind == "refuse" else "DONE: It is confirmed.")
    return response(reasoning, computer_call(action, batched=batched))


def uitars(script, request):
    action = {
        "click": lambda: "click(start_box='({},{})')".format(*script.point((1932, 1092))),
        "type": lambda: f"type(content={script.step[1]!r})",
        "refuse": lambda: f"finished(content={REFUSAL!r})",
        "done": lambda: "finished(content='It is confirmed.')",
    }[script.next()]()
    return completion(f"Thought: {THOUGHT}\nAction: {action}")


def sections(size):
    def speak(script, request):
        if (kind := script.next()) == "refuse":
            return completion(REFUSAL)
        code = {
            "click": lambda: "pyautogui.click(x={}, y={})".format(*script.point(size)),
            "type": lambda: f"pyautogui.write(text={script.step[1]!r})",
            "done": lambda: "computer.terminate(status='success')",
        }[kind]()
        return completion(f"## Thought:\n{THOUGHT}\n## Action:\nGo on.\n## Code:\n{fence(code)}")

    return speak


def evocua(script, request):
    if (kind := script.next()) == "refuse":
        return completion(f"Hm.</think>{REFUSAL}")
    arguments = {
        "click": lambda: {"action": "left_click", "coordinate": script.point((999, 999))},
        "type": lambda: {"action": "type", "text": script.step[1]},
        "done": lambda: {"action": "terminate", "status": "success"},
    }[kind]()
    call = (xml_call if "<function=" in prompt_of(request) else tool_call)(**arguments)
    return completion(f"{THOUGHT}</think>\nAction: Go on.\n{call}")


def _code(script, point):
    return {
        "click": lambda: "# The target\npyautogui.click({}, {})".format(*point()),
        "type": lambda: f"pyautogui.write({script.step[1]!r})",
        "refuse": lambda: f"Fail {REFUSAL}",
        "done": lambda: "Done",
    }[script.next()]()


def jedi(script, request):
    if "Jedi" in request["model"]:
        return completion(tool_call(action="left_click", coordinate=script.point((1932, 1092))))
    return completion(
        f"Observation: Mail.\nThought: {THOUGHT}\n{fence(_code(script, lambda: (0, 0)))}"
    )


def chat(size):
    def speak(script, request):
        if "only your thought" in str(request["messages"][-1]):
            return completion(f"<thought>{THOUGHT}</thought>")
        return completion(
            f"<thought>{THOUGHT}</thought>\n{fence(_code(script, lambda: script.point(size)))}"
        )

    return speak


def graph(*names):
    nodes = [{"name": name, "info": "Do it."} for name in names]
    dag = {"nodes": nodes, "edges": list(itertools.pairwise(nodes))}
    return f"<json>{json.dumps({'dag': dag})}</json>"


def worker(call, words=THOUGHT):
    return f"(Screenshot Analysis)\nMail.\n(Next Action)\n{words}\n(Grounded Action)\n{fence(call)}"


def agent_s2(script, request):
    prompt = prompt_of(request)
    if "You find one element" in prompt:
        return said(request, "({}, {})".format(*script.point((1366, 768))))
    if "directed acyclic" in prompt:
        return said(request, graph("Confirm"))
    if "agent.click" not in prompt:
        return said(request, "1. Confirm it.")
    if (kind := script.next()) == "refuse":
        return said(request, worker("agent.fail()", REFUSAL))
    calls = {"click": "agent.click('The target')", "done": "agent.done()"}
    return said(request, worker(calls.get(kind) or f"agent.type(text={script.step[1]!r})"))


def order(request, name, task):
    if request["path"] == "/v1/messages":
        return message(thinking(), use(name, task=task) | {"name": name, "input": {"task": task}})
    function = {"name": name, "arguments": json.dumps({"task": task})}
    if request["path"] == "/v1/responses":
        reasoning = {"type": "reasoning", "summary": [], "encrypted_content": "x"}
        call = {"type": "function_call", "call_id": f"call_{next(_ids)}", **function}
        return response(reasoning, call)
    call = {"id": f"call_{next(_ids)}", "type": "function", "function": function}
    return completion(None, "tool_calls", tool_calls=[call])


def coact(operator):
    def speak(script, request):
        if "You direct helpers" not in prompt_of(request):
            return operator(script, request)
        return (
            order(request, "call_gui_operator", "Confirm it.")
            if script.steps
            else said(request, "TERMINATE")
        )

    return speak


FAMILIES = {
    "claude 3.5": ("claude", {"model": "claude-3-5-sonnet-20241022"}, claude),
    "claude 4.5": (
        "claude",
        {"model": "claude-sonnet-4-5-20250929", "keep_screenshots": 3},
        claude,
    ),
    "claude opus 4.5": ("claude", {"model": "claude-opus-4-5-20251101"}, claude),
    "claude toolset": ("claude", {"effort": "low"}, claude),
    "openai": ("openai", {}, openai),
    "openai preview": ("openai", {"model": "computer-use-preview"}, openai),
    "uitars": ("uitars", {}, uitars),
    "opencua": ("opencua", {}, sections((1932, 1092))),
    "evocua S2": ("evocua", {}, evocua),
    "evocua S1": ("evocua", {"style": "S1"}, sections((1920, 1080))),
    "qwen": ("qwen", {"model": "Qwen/Qwen3.5-9B"}, evocua),
    "qwen3-vl": ("qwen", {}, evocua),
    "jedi": ("jedi", {}, jedi),
    "agent-s2": ("agent-s2", {}, agent_s2),
    "coact": ("coact", {}, coact(claude)),
    "coact by claude": (
        "coact",
        {"model": CLAUDE, "operator_model": "UI-TARS-1.5-7B"},
        coact(uitars),
    ),
    "coact with openai": (
        "coact",
        {"model": "gpt-5.1", "operator_model": "gpt-6.2-sol"},
        coact(openai),
    ),
    "chat": ("chat", {"model": "any"}, chat((1920, 1080))),
    "chat in two calls": (
        "chat",
        {"model": "any", "calls": 2, "sees": "tree", "coordinates": "thousandths"},
        chat((1000, 1000)),
    ),
}


def coact_server(serve, orders, others):
    def answer(request):
        if "tools" not in request or request["tools"][0].get("type", "").startswith("computer"):
            return said(request, others.pop(0))
        next_order = orders.pop(0)
        return (
            said(request, next_order)
            if isinstance(next_order, str)
            else order(request, *next_order)
        )

    return serve(answer)


def told_of(requests):
    return [item["output"] for item in requests[-1]["input"] if "output" in item]
