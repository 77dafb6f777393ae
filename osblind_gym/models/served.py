"""A model on a server: one request, with its time limit, its retries and its adaptations."""

import json
import logging
import os
import random
import time
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import KW_ONLY, dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any, ClassVar

from osblind_gym.errors import ContextLengthError, ModelSetupError, SettingError
from osblind_gym.models.catalogue import Traits
from osblind_gym.models.deadlines import seconds_left, within
from osblind_gym.models.faults import Fault
from osblind_gym.models.messages import images_in, with_latest_images
from osblind_gym.models.model import Model

Json = dict[str, Any]
Send = Callable[[Json], AbstractContextManager[Any]]

MAX_ANSWER_BYTES = 64 * 1024 * 1024
MAX_PAUSE_SECONDS = 120
MAX_NAME_LENGTH = 200
NOT_THE_FORMAT = "The server's answer is not in the API's format."

_CONVERSATION = ("model", "messages", "input", "stream")
_SAMPLING = ("temperature", "top_p", "frequency_penalty")
_OTHER_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_ABOUT_TOOLS = ("tool_choice", "parallel_tool_calls")
_PREFILLING = "Prefilling needs vLLM. Give steering=user."
# Without one of these, the request would mean something else.
_NEEDED = dict.fromkeys(("continue_final_message", "add_generation_prompt"), _PREFILLING) | (
    dict.fromkeys(("tools", "system", "instructions", "previous_response_id"), "")
)


@dataclass
class ServedModel(Model):
    max_images: ClassVar[int]
    max_image_bytes: ClassVar[int]
    needed: ClassVar[Mapping[str, str]] = _NEEDED

    timeout: float = 120
    retries: int = 2
    _: KW_ONLY
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The user's, over those of every request. `None` leaves one out."""
    forgets_images: bool = False
    """Whether older screenshots may be left out of a request that cannot hold them all."""
    is_vendors: bool = False
    """Whether the URL is the vendor's, or the one in the vendor's variable."""
    key_advice: str = ""

    def __post_init__(self) -> None:
        if taken := [name for name in _CONVERSATION if name in self.parameters]:
            raise SettingError(f"{taken[0]} cannot be set among a request's parameters.")
        self.adaptations: list[str] = []
        """How its requests differ from those that were asked for."""
        self.served: set[str] = set()
        """The models that the server has named in its answers."""
        self._renamed: dict[str, str] = {}
        self._images = self.max_images

    @property
    @abstractmethod
    def traits(self) -> Traits: ...

    def adapt(self, how: str, *, warns: bool = True) -> None:
        if (line := f"{self.name}: {how}") not in self.adaptations:
            self.adaptations.append(line)
            logging.getLogger(__name__).log(logging.WARNING if warns else logging.INFO, line)

    def taken(self, sampling: Mapping[str, Any]) -> Json:
        """Those of the settings that the model is known to take."""
        given = {name: value for name, value in sampling.items() if value is not None}
        for name in _SAMPLING:
            if name in given and not self.traits.takes_sampling:
                del given[name]
                if name not in self.parameters:
                    self.adapt(f"{name} is left out, since the model takes none.", warns=False)
        return given

    def post(self, send: Send, request: Json, expected: str, *, trims: bool = True) -> Json:
        """The server's JSON, which has `expected`. Without `trims`, every image is sent."""
        started, failures = time.monotonic(), 0
        trims &= self.forgets_images
        try:
            while True:
                body = self._body(request, trims)
                answer, fault, pause = self._try(send, body, expected)
                if fault is None:
                    if isinstance(named := answer.get("model"), str) and named:
                        self.served.add(named[:MAX_NAME_LENGTH])
                    return dict(answer)
                if self._gives_way(fault, body, trims):
                    continue
                if not fault.is_passing or failures == self.retries:
                    raise self.failure(str(fault))
                pause = pause or min(0.5 * 2 ** min(failures, 9), 8) * random.uniform(0.75, 1)
                if pause > min(MAX_PAUSE_SECONDS, seconds_left()):
                    raise self.failure(f"There is no time to try again. {fault}")
                failures += 1
                time.sleep(pause)
        finally:
            self.meter.calls += 1
            self.meter.seconds += time.monotonic() - started

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        except (AttributeError, LookupError, TypeError, ValueError):
            raise self.failure(NOT_THE_FORMAT) from None

    def headers(self, variable: str, omit: object, *ambient: str) -> Json:
        """The SDKs add headers from the vendor's variables, which are not for other servers."""
        lines = os.environ.get(variable, "").splitlines()
        names = [*ambient, *(line.partition(":")[0].strip() for line in lines)]
        # Version 2 of OpenAI's SDK tells `authorization` from `Authorization`, and sends both.
        others = (name for name in names if name not in ("", "Authorization"))
        own = {"Authorization": f"Bearer {self.key}"}
        return {} if self.is_vendors else dict.fromkeys(others, omit) | own

    def _body(self, request: Json, trims: bool) -> Json:
        body, given = {}, request | dict(self.parameters)
        for name, value in given.items():
            if name in _ABOUT_TOOLS and not given.get("tools"):
                continue
            # A limit that the user sets or leaves out stands for both of its names.
            if name not in self.parameters and _OTHER_NAME.get(name) in self.parameters:
                continue
            while name in self._renamed:
                name = self._renamed[name]
            if name and value is not None:
                body[name] = value
        for place in ("messages", "input"):
            if trims and place in body:
                whole = body[place]
                body[place] = with_latest_images(whole, self._images, self.max_image_bytes)
                if body[place] is not whole:
                    self.adapt("older screenshots are left out, to fit the request.")
        return body

    def _try(self, send: Send, body: Json, expected: str) -> tuple[Any, Fault | None, float]:
        """The answer, or else what went wrong and how long the server asks to be left alone."""
        ends = time.monotonic() + min(self.timeout, seconds_left())
        try:
            status, headers, data = within(self.timeout, lambda: _exchange(send, body, ends))
        except TimeoutError:
            if seconds_left() <= 0:
                raise self.failure("The step timed out. See step_timeout.") from None
            return None, Fault(0, f"The request timed out after {self.timeout:g} s."), 0
        # The SDKs let some errors of their HTTP library through.
        except Exception as error:
            return None, Fault(0, f"{type(error).__name__}: {error} ({self.url})"), 0
        try:
            answer = json.loads(data)
        except (ValueError, RecursionError):
            answer = data[:1000].decode(errors="replace") if status >= 400 else None
        if status < 400 and isinstance(answer, dict) and answer.get(expected) is not None:
            first = answer[expected][:1] if isinstance(answer[expected], list) else []
            errors = [part.get("error") for part in (answer, *first) if isinstance(part, dict)]
            if not any(errors):
                return answer, None, 0
            answer = errors
        fault = Fault.read(status, answer)
        if fault.status < 400 and not fault.words:
            raise self.failure(NOT_THE_FORMAT)
        return None, fault, _pause(headers)

    def _gives_way(self, fault: Fault, body: Json, trims: bool) -> bool:
        """Whether the request has been adapted. It raises for a fault that is here to stay."""
        name = fault.refused(name for name in body if name not in _CONVERSATION)
        if name and name not in self.needed:
            other = _OTHER_NAME.get(name, "") if fault.is_unsupported else ""
            self._renamed[name] = "" if other in self._renamed else other
            fate = f"sent as {other}" if self._renamed[name] else "left out"
            self.adapt(f"{name} is {fate}, since the server refused it.")
            return True
        if name and (fault.is_unsupported or name in _OTHER_NAME):
            raise self.failure(f"{name} was refused. {fault} {self.needed[name]}", ModelSetupError)
        sent = len(images_in(body.get("messages") or body.get("input")))
        if (allowed := fault.images_allowed(sent)) and trims:
            self._images = allowed
            self.adapt(f"at most {allowed} screenshots are sent, since the server refused more.")
            return True
        if fault.is_too_long or (allowed and self.forgets_images):
            raise self.failure(str(fault), ContextLengthError)
        if allowed is not None:
            raise self.failure(f"Raise the server's image limit. {fault}", ModelSetupError)
        if why := fault.hopeless:
            advice = self.key_advice if "key" in why else ""
            raise self.failure(f"{why} {advice}{fault}", ModelSetupError)
        return False


def _exchange(send: Send, body: Json, ends: float) -> tuple[int, Mapping[str, str], bytes]:
    try:
        with send(body) as response:
            data = bytearray()
            for chunk in response.iter_bytes():
                data += chunk
                if time.monotonic() > ends:
                    raise TimeoutError
                if len(data) > MAX_ANSWER_BYTES:
                    raise ValueError("The answer is too large.")
            return response.status_code, response.headers, bytes(data)
    except Exception as error:
        # Each SDK has its own class for an error's status.
        if (refusal := getattr(error, "response", None)) is not None:
            return refusal.status_code, refusal.headers, refusal.content
        if time.monotonic() > ends:
            raise TimeoutError from None
        raise


def _pause(headers: Mapping[str, str]) -> float:
    """What `retry-after` says, in seconds."""
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return 0
