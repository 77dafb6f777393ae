"""AutoGen's `OAI_CONFIG_LIST`, from which upstream's CoAct takes its chat models."""

import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.errors import SettingError
from osblind_gym.inputs.userfiles import read_json
from osblind_gym.models.chat import ChatModel
from osblind_gym.models.model import Model
from osblind_gym.models.vendors import ANTHROPIC, OPENAI, hosted, is_same_service, takes_key

NAME = "OAI_CONFIG_LIST"

_SOURCES = {"anthropic": ANTHROPIC, "openai": OPENAI}
_HEADER = re.compile(r"[\w.-]+\n[ -~]*", re.ASCII)


class _Entry(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    model: str
    base_url: str | None = None
    api_key: str | None = None
    api_key_env: str = ""
    api_type: str | None = None
    aws_region: str | None = None
    gcp_region: str | None = None
    default_headers: dict[str, Any] | None = None

    def headers(self) -> dict[str, str]:
        given = {name: str(value).strip() for name, value in (self.default_headers or {}).items()}
        if not all(_HEADER.fullmatch(f"{name}\n{value}") for name, value in given.items()):
            raise SettingError(f"In {NAME}, {self.model} has default_headers that HTTP forbids.")
        # Version 2 of OpenAI's SDK would send `authorization` beside its own `Authorization`.
        return {name.title(): value for name, value in given.items()}

    def check(self) -> None:
        """AutoGen has a client for each `api_type`. Here, its key would go to the wrong API."""
        kind, url = self.api_type or "openai", (self.base_url or "").rstrip("/")
        if kind.startswith("azure") and not url.endswith("/v1"):
            need = "a base_url that ends in /openai/v1, and its deployment's name as its model"
        elif (self.aws_region or self.gcp_region) and not url:
            need = "a gateway's base_url, since Bedrock and Vertex are not supported"
        elif kind not in _SOURCES and not url:
            need = "the base_url of an OpenAI-compatible API"
        else:
            return
        raise SettingError(f"In {NAME}, {self.model} has api_type {kind}. It needs {need}.")


def connect_listed(agent: ModelAgent, role: str, name: str, url: str | None) -> Model:
    """The list is JSON or a path in that variable, or else a file of that name."""
    given, reader = agent.variables.get(NAME), TypeAdapter(list[_Entry])
    try:
        if given.startswith("["):
            entries = reader.validate_json(given)
        else:
            has_file = given or Path(NAME).is_file()
            entries = reader.validate_python(read_json(Path(given or NAME)) if has_file else [])
    except ValidationError:
        raise SettingError(
            f"{NAME} must be a JSON list of objects of text, with a model."
        ) from None
    entry = next((entry for entry in entries if entry.model == name), _Entry(model=name))
    entry.check()
    source = _SOURCES.get(entry.api_type, OPENAI) if entry.api_type else hosted(name)
    # The entry's key and headers are for the entry's address.
    address = entry.base_url or agent.variables.get(*source.urls) or source.default_url
    is_there = not url or is_same_service(url, address)
    key = (_named_key(agent, role, entry, url, address) or entry.api_key) if is_there else None
    model = agent.connect(name, url or entry.base_url, source, role, key or "")
    # AutoGen's client for Anthropic sends none.
    if is_there and isinstance(model, ChatModel):
        model.own_headers = entry.headers()
    return model


def _named_key(agent: ModelAgent, role: str, entry: _Entry, url: str | None, address: str) -> str:
    """A vendor's variable keeps to that vendor's rule, and gives way to the role's own."""
    name, variables = entry.api_key_env, agent.variables
    # A file's names are read in capitals.
    names = dict.fromkeys((name, name.upper()))
    vendor = next((source for source in _SOURCES.values() if name.upper() in source.keys), None)
    if vendor is None:
        return variables.key(*names)
    is_apart = url and url != getattr(agent, "base_url", None)
    is_allowed = not is_apart and takes_key(address, vendor, variables)
    return variables.key(f"{role.upper()}_API_KEY", *names) if is_allowed else ""
