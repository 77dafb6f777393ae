"""Puts one question to one model, and accepts only a reply of the right shape."""

import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from osblind_gym.errors import ModelError, TaskFileError
from osblind_gym.judges.llm._cache import Cache
from osblind_gym.judges.llm._trajectory import UNTRUSTED, Trajectory
from osblind_gym.models.messages import Part, system, user
from osblind_gym.models.model import Model, Shape
from osblind_gym.userfiles import parse_json

TRIES = 3

_WRAPPING = re.compile(r"(?:<think>.*?</think>\s*)?(?:```(?:json)?(.*)```|(.*))", re.DOTALL)
_REMINDER = "Your reply must be the JSON object alone, with the keys and types that were asked for."


class Examiner:
    def __init__(
        self,
        model: Model,
        screenshots: bool = False,
        reasoning_effort: str | None = None,
        cache: Path | None = None,
    ) -> None:
        self.model = model
        self._screenshots = screenshots
        self._cache = Cache(cache)
        self._sampling: dict[str, Any] = {
            "temperature": 0,
            "response_format": {"type": "json_object"},
            "reasoning_effort": reasoning_effort,
        }

    def examine(self, shape: type[Shape], rubric: str, trajectory: Trajectory) -> Shape:
        parts = trajectory.parts(screenshots=self._screenshots)
        return self.ask(shape, f"{rubric}\n\n{UNTRUSTED}", parts)

    def ask(self, shape: type[Shape], prompt: str, parts: Sequence[str | Part]) -> Shape:
        request = [self.model.name, self.model.url, self._sampling, prompt, parts]
        key = hashlib.sha256(json.dumps(request).encode()).hexdigest()
        try:
            return self._read(shape, self._cache.get(key))
        except ModelError:
            pass
        for attempt in range(TRIES):
            messages = [system(prompt), user(*parts, *[_REMINDER] * attempt)]
            reply = self.model.reply(messages, **self._sampling)
            try:
                if reply.is_cut or reply.is_refusal:
                    raise self.model.failure("The reply was cut off, or the model refused.")
                answer = self._read(shape, reply.text)
            except ModelError as error:
                failure = error
            else:
                self._cache.put(key, answer.model_dump_json())
                return answer
        raise failure

    def _read(self, shape: type[Shape], text: str) -> Shape:
        """An object among other words may be a quotation from the page, so it is not taken."""
        match = _WRAPPING.fullmatch(text.strip())
        assert match
        try:
            value = parse_json(match[1] or match[2] or "", "The reply")
            return shape.model_validate(value, strict=True)
        except TaskFileError as error:
            raise self.model.failure(str(error)) from None
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"])) or "The reply"
            raise self.model.failure(f"{place}: {problem['msg']}.") from None
