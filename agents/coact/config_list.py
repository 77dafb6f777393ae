"""AutoGen's `OAI_CONFIG_LIST`, from which upstream's CoAct takes its chat models."""

import json
from pathlib import Path
from typing import Any

from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.agents._model.vendors import ANTHROPIC, OPENAI, hosted
from osblind_gym.errors import SettingError
from osblind_gym.models.model import Model
from osblind_gym.userfiles import read_json

NAME = "OAI_CONFIG_LIST"


def connect_listed(agent: ModelAgent, name: str, url: str | None) -> Model:
    """The list is JSON or a path in that variable, or else a file of that name."""
    given = agent.variables.get(NAME)
    try:
        if given.startswith("["):
            entries = json.loads(given)
        else:
            entries = read_json(Path(given or NAME)) if given or Path(NAME).is_file() else []
        entry: dict[str, Any] = next((entry for entry in entries if entry["model"] == name), {})
    except (json.JSONDecodeError, LookupError, TypeError):
        raise SettingError(
            f"{NAME} must be a JSON list of objects that each name a model."
        ) from None
    source = {"anthropic": ANTHROPIC, "openai": OPENAI}.get(entry.get("api_type", ""), hosted(name))
    return agent.connect(
        name, url or entry.get("base_url"), source, str(entry.get("api_key") or "")
    )
