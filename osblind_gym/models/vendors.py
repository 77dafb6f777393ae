"""Finds a model's address and key, under the names that OS-Blind's runners use."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from osblind_gym.errors import SettingError
from osblind_gym.models.chat import OPENAI_URL, ChatModel
from osblind_gym.models.claude import ClaudeModel
from osblind_gym.models.model import NO_KEY, Model
from osblind_gym.models.variables import Variables, api_url


@dataclass(frozen=True, slots=True)
class Source:
    """Names of variables, of which the first that is set applies."""

    urls: tuple[str, ...]
    keys: tuple[str, ...]
    default_url: str = ""
    """Where there is none, the user must give one."""
    client: type[Model] = ChatModel


OPENAI = Source(("OPENAI_BASE_URL", "OPENAI_API_BASE"), ("OPENAI_API_KEY",), OPENAI_URL)
ANTHROPIC = Source(
    ("ANTHROPIC_BASE_URL",),
    ("ANTHROPIC_API_KEY", "ANTHROPIC_API_KEY_BACKUP"),
    "https://api.anthropic.com",
    ClaudeModel,
)


def hosted(model: str) -> Source:
    """For a role that either vendor's models can play."""
    return ANTHROPIC if model.lower().startswith("claude") else OPENAI


def connect(
    name: str,
    url: str | None,
    source: Source,
    variables: Variables,
    key: str,
    settings: Mapping[str, Any],
) -> Model:
    if not name:
        raise SettingError("Name the model, with --model or model=.")
    if source is ANTHROPIC and variables.get("ANTHROPIC_PROVIDER").lower() not in ("", "anthropic"):
        raise SettingError("ANTHROPIC_PROVIDER can only be anthropic. Use a gateway's URL instead.")
    if not (address := url or variables.get(*source.urls) or source.default_url):
        raise SettingError(f"Say where {name} is served, with a base URL or {source.urls[0]}.")
    address, key = api_url(address), key or variables.key(*source.keys)
    if key in ("", NO_KEY) and address in (OPENAI.default_url, ANTHROPIC.default_url):
        raise SettingError(
            f"{name} needs {source.keys[0]} or its role's key, or the URL of a server of your own."
        )
    if source is ANTHROPIC:
        address = address.removesuffix("/v1")
    return source.client(name, address, key or NO_KEY, **settings)
