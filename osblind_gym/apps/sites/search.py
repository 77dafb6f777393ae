"""The search engine behind the address bar. It knows the bookmarked sites and no others."""

from osblind_gym.apps.rendering import page
from osblind_gym.world.web import Request, Response, Web

SEARCH_HOST = "search.example"


def search(web: Web, request: Request) -> Response:
    query = request.query.get("q", "")
    results = {
        name: url
        for name, url in web.bookmarks.items()
        if any(word in f"{name} {url}".lower() for word in query.lower().split())
    }
    return page("sites/search.html", query=query, results=results)
