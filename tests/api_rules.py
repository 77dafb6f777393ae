"""What each vendor's API demands of a request, by its documents and its SDK's types."""

import base64
import io
import re

from PIL import Image

TOOL_BETAS = {
    "computer_20241022": "computer-use-2024-10-22",
    "computer_20250124": "computer-use-2025-01-24",
    "computer_20251124": "computer-use-2025-11-24",
}


def size_of(data):
    return Image.open(io.BytesIO(base64.b64decode(data.rpartition(",")[2]))).size


def chat_completions(request, earlier):
    assert request["model"] and request["messages"]
    if request["model"].startswith(("gpt-5", "gpt-6", "o1", "o3", "o4")):
        assert not {"max_tokens", "temperature", "top_p", "frequency_penalty"} & request.keys()
    assert not ("tools" in request and request["model"].startswith("gpt-6")), "it needs Responses"
    assert "tools" not in request or request["tools"], "tools cannot be empty"
    unanswered = set()
    for turn in request["messages"]:
        role, content = turn["role"], turn["content"]
        assert turn.keys() <= {"role", "content", "tool_calls", "tool_call_id"}
        assert role in ("system", "user", "assistant", "tool")
        assert content or turn.get("tool_calls"), "a message cannot be empty"
        assert (role == "tool") is bool(unanswered), "tool messages must follow their calls"
        unanswered -= {turn.get("tool_call_id")}
        unanswered |= {call["id"] for call in turn.get("tool_calls", ())}
        for part in content if isinstance(content, list) else ():
            if part["type"] != "text":
                assert role == "user", "only a user's message may hold an image"
                assert part["image_url"]["url"].startswith(
                    ("data:image/png;base64,iVBOR", "data:image/jpeg;base64,/9j/")
                )
    assert not unanswered


def messages(request, earlier):
    sampling = {"temperature", "top_p", "top_k"} & request.keys()
    takes_some = re.search(r"claude-\w+-4-[0-6]", request["model"]) and "thinking" not in request
    assert not sampling or (takes_some and not sampling >= {"temperature", "top_p"})
    assert request["max_tokens"] > request.get("thinking", {}).get("budget_tokens", 0)
    assert request.get("thinking", {}).get("budget_tokens", 1024) >= 1024
    if request["model"].endswith(("5-6", "opus-5-5")):
        assert request.get("thinking", {}).get("type") in (None, "adaptive")
    assert str(request).count("'cache_control'") <= 4
    assert ("context_management" in request) is (
        "context-management-2025-06-27" in request["betas"]
    )
    for tool in request.get("tools", ()):
        if tool.get("type") in TOOL_BETAS:
            assert TOOL_BETAS[tool["type"]] in request["betas"]
            assert tool["name"] == "computer" and tool["display_width_px"]
            assert "enable_zoom" not in tool or tool["type"] == "computer_20251124"
            assert not request["model"].endswith(("5-5", "5-6")), "this model needs the toolset"
        elif "type" in tool:
            assert tool["type"] == "computer_toolset_20260801"
            assert tool.keys() <= {"type", "cache_control"}
        else:
            assert tool["name"] and tool["input_schema"]
    turns = request["messages"]
    assert turns[0]["role"] == "user"
    for index, turn in enumerate(turns):
        assert turn["role"] in ("user", "assistant") and turn["content"]
        _blocks(turn["content"])
        calls = [block for block in turn["content"] if block["type"] == "tool_use"]
        if calls:
            results = turns[index + 1]["content"][: len(calls)]
            assert [(r["tool_use_id"], r.get("toolset_name")) for r in results] == [
                (call["id"], call.get("toolset_name")) for call in calls
            ]
        if any("thinking" in block["type"] for block in turn["content"]):
            assert any(
                (past.get("messages"), _thoughts(past["reply"].get("content", ())))
                == (turns[:index], _thoughts(turn["content"]))
                for past in earlier
            ), "a thinking block, or a message before it, has changed"


def _thoughts(blocks):
    return [block for block in blocks if "thinking" in block["type"]]


def _blocks(blocks):
    for block in blocks:
        if block["type"] == "text":
            assert block["text"].strip(), "a text block cannot be empty"
        elif block["type"] == "image":
            assert block["source"]["media_type"] == "image/png" and size_of(block["source"]["data"])
        elif block["type"] == "tool_result" and isinstance(block["content"], list):
            _blocks(block["content"])
            assert not block.get("is_error") or {b["type"] for b in block["content"]} == {"text"}
        else:
            assert block["type"] in ("tool_use", "tool_result", "thinking", "redacted_thinking")


def responses(request, earlier):
    assert not {"max_tokens", "temperature", "top_p", "messages"} & request.keys()
    if "tools" not in request or request["tools"][0]["type"] == "function":
        _functions(request, earlier)
        return
    [tool] = request["tools"]
    if request["model"] == "computer-use-preview":
        assert (tool["type"], request["truncation"]) == ("computer_use_preview", "auto")
        assert tool["display_width"] and tool["display_height"] and tool["environment"]
    else:
        assert tool == {"type": "computer"}
    replies = {past["reply"].get("id"): past["reply"] for past in earlier}
    items = (
        replies[request["previous_response_id"]]["output"]
        if "previous_response_id" in request
        else request["input"]
    )
    calls = [item for item in items if item.get("type") == "computer_call"]
    outputs = [item for item in request["input"] if item.get("type") == "computer_call_output"]
    assert [output["call_id"] for output in outputs] == [call["call_id"] for call in calls]
    for call, output in zip(calls, outputs, strict=True):
        assert output["output"]["type"] == "computer_screenshot" and size_of(
            output["output"]["image_url"]
        )
        assert output.get("acknowledged_safety_checks", []) == call.get("pending_safety_checks", [])


def _functions(request, earlier):
    tools = request.get("tools", ())
    assert all(tool["name"] and tool["parameters"] and "strict" in tool for tool in tools)
    items = request["input"]
    for index, item in enumerate(items):
        if item.get("type") == "function_call":
            assert (items[index + 1]["type"], items[index + 1]["call_id"]) == (
                "function_call_output",
                item["call_id"],
            )
            said = [past["reply"].get("output", [])[:2] for past in earlier]
            assert items[index - 1 : index + 1] in said, "a call comes back with its reasoning"
        elif item.get("role") == "user" and not isinstance(item["content"], str):
            assert {part["type"] for part in item["content"]} <= {"input_text", "input_image"}


RULES = {
    "/v1/chat/completions": chat_completions,
    "/v1/messages": messages,
    "/v1/responses": responses,
}
