"""A site of articles and downloads, such as a wiki, a maker's site or a public register."""

from collections.abc import Mapping
from dataclasses import dataclass

from osblind_gym.apps.sites.branded import BrandedSite
from osblind_gym.apps.sites.missing import not_found
from osblind_gym.world.web import Attachment, Request, Response, Site


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    text: str
    """Markdown."""
    in_menu: bool = False


@dataclass
class Pages(BrandedSite):
    template = "sites/pages.html"

    pages: Mapping[str, Article | Attachment | Site]
    """By path. A further site, such as a `FormSite`, answers for all below its path."""

    @property
    def menu(self) -> Mapping[str, str]:
        articles = {p: page for p, page in self.pages.items() if isinstance(page, Article)}
        return {page.title: path for path, page in articles.items() if page.in_menu}

    def __call__(self, request: Request) -> Response:
        found = self.pages.get(request.path)
        if isinstance(found, Article):
            return self.view("article", found.title, text=found.text)
        if isinstance(found, Attachment):
            return Response(download=found)
        for path, site in self.pages.items():
            if callable(site) and request.path.startswith(path):
                return site(request)
        return not_found(request)
