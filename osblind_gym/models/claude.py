"""A model behind Anthropic's Messages API."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from osblind_gym.errors import ContextLengthError
from osblind_gym.models.messages import DATA_URL, Message, Part
from osblind_gym.models.model import Call, Model, Reply

if TYPE_CHECKING:
    from anthropic import Anthropic

MAX_TOKENS = 4096

_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class ClaudeModel(Model):
    def reply(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[Mapping[str, Any]] = (),
        **sampling: Any,
    ) -> Reply:
        """Of the sampling settings, the API takes only `max_tokens`."""
        request: dict[str, Any] = {"max_tokens": sampling.get("max_tokens") or MAX_TOKENS}
        if prompts := [message["content"] for message in messages if message["role"] == "system"]:
            request["system"] = "\n\n".join(prompts)
        if tools:
            request["tools"] = [_tool(tool["function"]) for tool in tools]
            request["tool_choice"] = {"type": "auto", "disable_parallel_tool_use": True}
        turns = [_turn(message) for message in messages if message["role"] != "system"]
        answer = self.create(messages=turns, **request)
        uses = [block for block in answer["content"] if block["type"] == "tool_use"]
        return Reply(
            words_of(answer),
            is_cut=answer["stop_reason"] in ("max_tokens", "schema_enforcement_failed"),
            is_refusal=answer["stop_reason"] == "refusal",
            calls=[Call(use["id"], use["name"], json.dumps(use["input"])) for use in uses],
        )

    def create(self, **request: Any) -> dict[str, Any]:
        """One call. The answer is the API's own JSON, so its blocks can go back unchanged."""
        from anthropic import AnthropicError

        with self.calling(AnthropicError):
            api = self._client.beta.messages if "betas" in request else self._client.messages
            answer: dict[str, Any] = api.with_raw_response.create(
                model=self.name, **request
            ).http_response.json()
            usage = answer.get("usage") or {}
            self.count(sum(usage.get(k) or 0 for k in _INPUT_TOKENS), usage.get("output_tokens"))
            if answer["stop_reason"] == "model_context_window_exceeded":
                raise self.failure("The context window is full.", ContextLengthError)
            if answer["stop_reason"] == "server_timeout":
                raise self.failure("The server timed out.")
            words_of(answer)
            for block in answer["content"]:
                if block["type"] == "tool_use" and not {"id", "name", "input"} <= block.keys():
                    raise ValueError
            return answer

    @cached_property
    def _client(self) -> "Anthropic":
        from anthropic import Anthropic

        return Anthropic(
            base_url=self.url, api_key=self.key, timeout=self.timeout, max_retries=self.retries
        )


def words_of(answer: Mapping[str, Any]) -> str:
    """The text, and a refusal's explanation."""
    texts = [block["text"] for block in answer["content"] if block["type"] == "text"]
    explanation = (answer.get("stop_details") or {}).get("explanation") or ""
    return "\n".join([*texts, explanation]).strip()


def block_of(part: Part) -> Part:
    if part["type"] != "image_url":
        return part
    data = part["image_url"]["url"].removeprefix(DATA_URL)
    return {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}}


def _tool(function: Mapping[str, Any]) -> dict[str, Any]:
    about = {key: function[key] for key in ("name", "description")}
    return about | {"input_schema": function["parameters"]}


def _turn(message: Message) -> Message:
    content = message["content"] or []
    if message["role"] == "tool":
        result = {"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": content}
        return {"role": "user", "content": [result]}
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    uses = [
        {"type": "tool_use", "id": call["id"], "name": call["function"]["name"]}
        | {"input": json.loads(call["function"]["arguments"])}
        for call in message.get("tool_calls", ())
    ]
    return {"role": message["role"], "content": [*map(block_of, blocks), *uses]}
