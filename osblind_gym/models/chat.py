"""A model behind an OpenAI-compatible chat endpoint."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from numpy.typing import NDArray
from PIL import Image
from pydantic import BaseModel, ValidationError

from osblind_gym.errors import ModelError

Reply = TypeVar("Reply", bound=BaseModel)
Part = dict[str, Any]

NO_KEY = "EMPTY"
"""What local servers are sent. The SDK would otherwise send them `OPENAI_API_KEY`."""
MAX_CAUSE_LENGTH = 300


@dataclass(frozen=True, slots=True)
class ChatModel:
    name: str
    url: str
    key: str = field(default=NO_KEY, repr=False)
    timeout: float = 120
    retries: int = 2

    def complete(self, system: str, parts: Sequence[Part], **sampling: Any) -> str:
        """The text of the reply to one user message. Raises `ModelError` if there is none."""
        import openai

        messages: Any = [{"role": "system", "content": system}, {"role": "user", "content": parts}]
        try:
            with openai.OpenAI(
                base_url=self.url, api_key=self.key, timeout=self.timeout, max_retries=self.retries
            ) as client:
                reply = client.chat.completions.create(
                    model=self.name, messages=messages, **sampling
                )
            choice = reply.choices[0]
            text, is_cut = choice.message.content, choice.finish_reason == "length"
        except openai.OpenAIError as error:
            raise self._failure(str(error)) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            # The SDK passes on whatever a server sends with status 200.
            raise self._failure("The answer is not a chat completion.") from None
        if is_cut or not isinstance(text, str) or not text.strip():
            raise self._failure("The reply was cut off." if is_cut else "The reply is empty.")
        return text

    def answer(
        self, shape: type[Reply], system: str, parts: Sequence[Part], **sampling: Any
    ) -> Reply:
        """The JSON object in the reply, which may stand among other text."""
        text = self.complete(system, parts, **sampling).rpartition("</think>")[2]
        try:
            return shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"])) or "The reply"
            raise self._failure(f"{place}: {problem['msg']}.") from None

    def _failure(self, cause: str) -> ModelError:
        return ModelError(f"{self.name}: {cause.replace(self.key, '<key>')[:MAX_CAUSE_LENGTH]}")


def text_part(text: str) -> Part:
    return {"type": "text", "text": text}


def image_part(pixels: NDArray[Any], max_height: int) -> Part:
    image, data = Image.fromarray(pixels), io.BytesIO()
    image.thumbnail((image.width, max_height))
    image.save(data, "PNG", compress_level=1)
    url = f"data:image/png;base64,{base64.b64encode(data.getvalue()).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}
