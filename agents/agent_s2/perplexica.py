"""A web search through a Perplexica server, by its current API or its older one."""

import json
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from osblind_gym.errors import ModelError
from osblind_gym.models.catalogue import SMALL_GPT
from osblind_gym.models.deadlines import within

TIMEOUT_SECONDS = 60
MAX_SOURCES = 5
MAX_BYTES = 4 * 1024 * 1024


def search_perplexica(url: str, query: str) -> str:
    try:
        config = _call(f"{url}/api/config")
        request = {"query": query, "optimizationMode": "balanced", "history": [], "stream": False}
        if "values" in config:
            providers = config["values"]["modelProviders"]
            request |= {
                "sources": ["web"],
                "chatModel": _chosen(providers, "chatModels"),
                "embeddingModel": _chosen(providers, "embeddingModels"),
            }
        else:
            request["focusMode"] = "webSearch"
        answer = _call(f"{url}/api/search", request)
        sources = [source.get("metadata", source) for source in answer.get("sources") or ()]
        cited = (
            f"- {source['title']}: {source['url']}"
            for source in sources[:MAX_SOURCES]
            if source.get("title") and source.get("url")
        )
        return "\n".join([answer["message"], *cited])
    except (OSError, HTTPException, ValueError, LookupError, TypeError, AttributeError) as error:
        raise ModelError(
            f"Perplexica at {url}: {type(error).__name__}: {str(error)[:200]}"
        ) from None


def _chosen(providers: list[dict[str, Any]], kind: str) -> dict[str, str]:
    offers = [{"providerId": p["id"], "key": m["key"]} for p in providers for m in p.get(kind, ())]
    return max(offers, key=lambda offer: offer["key"] == SMALL_GPT)


def _call(url: str, body: object = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json"})

    def fetch() -> Any:
        try:
            with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
                return json.loads(response.read(MAX_BYTES))
        except HTTPError as error:
            error.close()
            raise

    return within(TIMEOUT_SECONDS, fetch)
