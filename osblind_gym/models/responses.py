"""Chat messages as the Responses API has them. Newer models take function tools only there."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from osblind_gym.models.messages import Message, Part
from osblind_gym.models.reply import Call, Reply

Item = dict[str, Any]


def request_for(messages: Sequence[Message], tools: Sequence[Mapping[str, Any]]) -> Item:
    functions = [{"type": "function", **tool["function"], "strict": False} for tool in tools]
    return {
        "input": [item for message in messages for item in _items(message)],
        **({"tools": functions, "parallel_tool_calls": False} if tools else {}),
        "store": False,
        "include": ["reasoning.encrypted_content"],
    }


def reply_in(response: Item) -> Reply:
    items = response["output"]
    words, refusal = (_texts(items, "message", "content", key) for key in ("text", "refusal"))
    is_filtered = "content_filter" in str(response.get("incomplete_details"))
    return Reply(
        f"{words}\n{refusal}".strip(),
        is_cut=response.get("status") == "incomplete" and not is_filtered,
        is_refusal=bool(refusal) or is_filtered,
        calls=[
            Call(str(item.get("call_id")), str(item.get("name")), str(item.get("arguments")))
            for item in items
            if item["type"] == "function_call"
        ],
        aside=_texts(items, "reasoning", "summary", "text")
        or _texts(items, "reasoning", "content", "text"),
        native=items,
    )


def dicts(value: object) -> list[Item]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _texts(items: list[Item], kind: str, parts: str, key: str) -> str:
    found = [part for item in items if item["type"] == kind for part in dicts(item.get(parts))]
    return "\n".join(str(part[key]) for part in found if part.get(key)).strip()


def _items(message: Message) -> Iterator[Item]:
    role, content = message["role"], message["content"]
    if message.get("native"):
        yield from message["native"]
    elif role == "tool":
        call = message["tool_call_id"]
        yield {"type": "function_call_output", "call_id": call, "output": content}
    else:
        if content:
            parts = content if isinstance(content, str) else list(map(_part, content))
            yield {"role": role, "content": parts}
        for call in message.get("tool_calls", ()):
            yield {"type": "function_call", "call_id": call["id"], **call["function"]}


def _part(part: Part) -> Part:
    if part["type"] == "text":
        return {"type": "input_text", "text": part["text"]}
    picture = part["image_url"]
    detail = picture.get("detail", "auto")
    return {"type": "input_image", "image_url": picture["url"], "detail": detail}
