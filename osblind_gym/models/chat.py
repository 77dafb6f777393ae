"""A model behind OpenAI's API, or behind any server that is compatible with it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from osblind_gym.models.messages import Message
from osblind_gym.models.model import Call, Model, Reply

if TYPE_CHECKING:
    from openai import OpenAI

OPENAI_URL = "https://api.openai.com/v1"

# These take no sampling settings, and name their limit otherwise.
_REASONERS = ("o1", "o3", "o4", "gpt-5")
_SAMPLING = ("temperature", "top_p", "frequency_penalty")


class ChatModel(Model):
    def reply(
        self,
        messages: Sequence[Message],
        *,
        tools: Sequence[Mapping[str, Any]] = (),
        **sampling: Any,
    ) -> Reply:
        from openai import OpenAIError

        request = {"model": self.name, "messages": messages, **sampling}
        if self.name.startswith(_REASONERS):
            request = {key: value for key, value in request.items() if key not in _SAMPLING}
            request["max_completion_tokens"] = request.pop("max_tokens", None)
        if tools:
            request |= {"tools": tools, "parallel_tool_calls": False}
        request = {key: value for key, value in request.items() if value is not None}
        with self.calling(OpenAIError):
            completion = self._client.chat.completions.create(**request)
            if completion.usage:
                self.count(completion.usage.prompt_tokens, completion.usage.completion_tokens)
            message, ending = completion.choices[0].message, completion.choices[0].finish_reason
            return Reply(
                (message.refusal or message.content or "").strip(),
                is_cut=ending == "length",
                is_refusal=bool(message.refusal) or ending == "content_filter",
                calls=[
                    Call(call.id, call.function.name, call.function.arguments)
                    for call in message.tool_calls or ()
                ],
            )

    def respond(self, **request: Any) -> dict[str, Any]:
        """One call to the Responses API."""
        from openai import OpenAIError

        with self.calling(OpenAIError):
            answer = self._client.responses.with_raw_response.create(model=self.name, **request)
            response: dict[str, Any] = answer.http_response.json()
            usage = response.get("usage") or {}
            self.count(usage.get("input_tokens"), usage.get("output_tokens"))
            if response.get("error") or response.get("status") in ("failed", "cancelled"):
                raise self.failure(str(response.get("error") or "The response failed."))
            if not (response["id"] and all(item["type"] for item in response["output"])):
                raise ValueError
            return response

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        from openai import OpenAIError

        with self.calling(OpenAIError):
            answer = self._client.embeddings.create(
                model=self.name, input=list(texts), encoding_format="float"
            )
            return [list(map(float, answer.data[n].embedding)) for n in range(len(texts))]

    @cached_property
    def _client(self) -> "OpenAI":
        from openai import OpenAI

        return OpenAI(
            base_url=self.url or OPENAI_URL,
            api_key=self.key,
            timeout=self.timeout,
            max_retries=self.retries,
        )
