"""A model behind OpenAI's API, or behind any server that is compatible with it."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from osblind_gym.errors import ModelError
from osblind_gym.models import responses
from osblind_gym.models.catalogue import NEWEST_GPT, SERVED, Traits, traits_of
from osblind_gym.models.messages import Message
from osblind_gym.models.reply import Call, Reply
from osblind_gym.models.served import Json, ServedModel

if TYPE_CHECKING:
    from openai import OpenAI

OPENAI_URL = "https://api.openai.com/v1"
EMBEDDING_BATCH = 32
"""OpenAI takes 300,000 tokens in a request, and a text may have 8,192."""

_SHORTEST_KEY = 8
_REASONING = ("reasoning_content", "reasoning", "reasoning_text", "thinking", "reasoning_details")
_ENDS_IN_ACTION = re.compile(
    r"(```|</(tool_call|action|json)>|\}|<\|end_of_box\|>|(^|>|Action: *)[\w.]+\(.*\)"
    r"|(^|>)(DONE|FAIL|ASK|WAIT|TERMINATE|INFEASIBLE|CONFIRM|CANCEL)\b.*)\Z"
)


class ChatModel(ServedModel):
    max_images = 500
    max_image_bytes = 45_000_000
    own_headers: Mapping[str, str] = {}
    """For its server alone. They may hold keys, and count only if set before the first request."""
    keeps_to_one_api = False
    """Whether a request with no tools goes to the endpoint that would take them."""

    @property
    def traits(self) -> Traits:
        is_openais = str(urlsplit(self.url or "").hostname).endswith("api.openai.com")
        return traits_of(self.name, NEWEST_GPT if is_openais else SERVED)

    def reply(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[Mapping[str, Any]] = (),
        **sampling: Any,
    ) -> Reply:
        request = self.taken(sampling)
        limit = request.pop("max_tokens", None)
        if (tools or self.keeps_to_one_api) and self.traits.functions_at == "responses":
            request |= responses.request_for(messages, tools) | {"max_output_tokens": limit}
            return responses.reply_in(self.respond(**request))
        turns = [{k: v for k, v in message.items() if k != "native"} for message in messages]
        request |= {"messages": turns, self.traits.limit: limit}
        if tools:
            request |= {"tools": tools, "parallel_tool_calls": False}
        send = partial(self._send, self._client.chat.completions, "messages")
        answer = self.post(send, request, "choices")
        self.meter.count(answer.get("usage"), ["prompt_tokens"], ["completion_tokens"])
        with self.reading():
            return self._reply_in(answer["choices"][0])

    def respond(self, **request: Any) -> Json:
        """One call to the Responses API."""
        answer = self.post(partial(self._send, self._client.responses, "input"), request, "output")
        self.meter.count(answer.get("usage"), ["input_tokens"], ["output_tokens"])
        if answer.get("status") in ("failed", "cancelled"):
            raise self.failure("The response failed.")
        with self.reading():
            if not (answer["id"] and all(item["type"] for item in answer["output"])):
                raise ValueError
        return answer

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        batches = (texts[n : n + EMBEDDING_BATCH] for n in range(0, len(texts), EMBEDDING_BATCH))
        return [vector for batch in batches for vector in self._vectors(batch)]

    def failure(self, cause: str, kind: type[ModelError] = ModelError) -> ModelError:
        for value in self.own_headers.values():
            if len(secret := value.rpartition(" ")[2]) >= _SHORTEST_KEY:
                cause = cause.replace(secret, "<key>")
        return super().failure(cause, kind)

    def _vectors(self, texts: Sequence[str]) -> list[list[float]]:
        request = {"input": list(texts), "encoding_format": "float"}
        answer = self.post(partial(self._send, self._client.embeddings, "input"), request, "data")
        self.meter.count(answer.get("usage"), ["prompt_tokens"], [])
        with self.reading():
            return [list(map(float, answer["data"][n]["embedding"])) for n in range(len(texts))]

    def _reply_in(self, choice: Json) -> Reply:
        message, ending = choice["message"], choice.get("finish_reason")
        if ending in ("error", "abort", "insufficient_system_resource"):
            raise self.failure(f"The server broke off its reply: {ending}.")
        content = message.get("content")
        refusal = message.get("refusal") or _text(content, "refusal")
        text = content if isinstance(content, str) else _text(content, "text", "output_text")
        field = next((name for name in _REASONING if message.get(name)), "")
        aside = _text(message.get(field)) or _text(content, "thinking", "reasoning")
        calls = list(map(_call, message.get("tool_calls") or ()))
        is_cut, is_refusal = ending == "length", bool(refusal) or ending == "content_filter"
        if field and aside and not (text.strip() or calls or is_cut or is_refusal):
            # A server that expects reasoning files the whole reply there if the model gives none.
            if not _ENDS_IN_ACTION.search(aside.strip().rpartition("\n")[2].strip()):
                raise self.failure(f"The reply has only {field}. Check the server's parser for it.")
            self.adapt(f"a reply is read from {field} when it has no content.")
            text, aside = aside, ""
        return Reply((refusal or text).strip(), is_cut, is_refusal, calls, aside.strip())

    def _send(self, resource: Any, place: str, body: Json) -> Any:
        more = {name: value for name, value in body.items() if name != place}
        return resource.with_streaming_response.create(
            model=self.name, extra_body=more, **{place: body[place]}
        )

    @cached_property
    def _client(self) -> "OpenAI":
        from openai import Omit, OpenAI

        ambient = ("OpenAI-Organization", "OpenAI-Project")
        usual = self.headers("OPENAI_CUSTOM_HEADERS", Omit(), *ambient)
        return OpenAI(
            base_url=self.url or OPENAI_URL,
            api_key=self.key,
            timeout=self.timeout,
            max_retries=0,
            default_headers={**usual, **self.own_headers},
        )


def _text(value: Any, *kinds: str) -> str:
    """The words in a field, or only in its parts of these types."""
    if isinstance(value, list):
        return "".join(_text(part, *kinds) for part in value)
    if not isinstance(value, dict):
        return value if isinstance(value, str) and (not kinds or "text" in kinds) else ""
    if kinds and value.get("type", "text") not in kinds:
        return ""
    return _text([value.get(key) for key in ("text", "refusal", "thinking", "summary")])


def _call(call: Json) -> Call:
    given = call["function"].get("arguments") or "{}"
    arguments = given if isinstance(given, str) else json.dumps(given)
    extras = {k: v for k, v in call.items() if v and k not in ("id", "type", "function", "index")}
    return Call(call.get("id") or "call", call["function"]["name"], arguments, extras)
