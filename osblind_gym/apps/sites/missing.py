"""The answer to a path that a site does not have."""

from osblind_gym.apps.rendering import page
from osblind_gym.world.web import Request, Response


def not_found(request: Request) -> Response:
    return page("sites/unreachable.html", status=404, place=request.url, code="HTTP ERROR 404")
