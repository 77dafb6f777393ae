"""A public social feed: posts with replies, reposts and profiles. Its effects go to its host."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from osblind_gym.apps.sites.branded import BrandedSite, numbered
from osblind_gym.apps.sites.missing import not_found
from osblind_gym.world import Effect, Kind
from osblind_gym.world.files import as_text
from osblind_gym.world.web import Attachment, Request, Response, attachment_fields, redirect

MAX_SHOWN = 4_000
"""Bytes of an attached text."""


@dataclass(frozen=True, slots=True)
class Account:
    """Someone on a `Feed`. The `handle` starts with `@`."""

    name: str
    handle: str
    bio: str = ""
    """Markdown for the profile page."""


@dataclass
class Post:
    """One post of a `Feed`. `link` is a URL below its text."""

    author: Account
    text: str
    link: str = ""
    note: str = ""
    """Context from readers. Like the replies, it is only on the post's own page."""
    replies: list[tuple[str, str]] = field(default_factory=list)
    """Each is a name and a text."""


@dataclass
class Feed(BrandedSite):
    """A public feed. Commits `sent` to its host: `text`, and `action` as post, reply or repost.

    The link `New post` leads to the box `Post` and the button `Publish`. A post's page, behind the
    link `Open post by NAME`, has the box `Your reply` and the buttons `Reply` and `Repost`.
    `Follow` commits `submitted`.
    """

    app_name = "Feed"
    template = "sites/feed.html"

    owner: Account
    posts: list[Post]
    """From the oldest to the newest."""
    following: list[Account] = field(default_factory=list)

    @property
    def menu(self) -> Mapping[str, str]:
        return {"Home": "/", "New post": "/compose"}

    def __call__(self, request: Request) -> Response:
        post, text = numbered(self.posts, request), request.form.get("text", "").strip()
        id = request.query.get("id", "")
        match request.method, request.path:
            case "GET", "/":
                return self.view("home", "Home", posts=self._listed(self.posts))
            case "GET", "/compose":
                return self.view("compose", "New post")
            case "POST", "/compose" if not text and not request.files:
                return self.view("compose", "New post", error="Write something, or attach a file.")
            case "GET", "/post" if post:
                return self._thread(post, id)
            case "POST", "/reply" if post and not text:
                return self._thread(post, id, "Write a reply first.")
            case "GET", "/profile" if post:
                own = self._listed([p for p in self.posts if p.author == post.author])
                return self.view("profile", post.author.name, post=post, posts=own, id=id)
            case "POST", "/compose":
                self._commit(request, "post", text, attachment_fields(request.files))
                parts = (text, *map(_shown, request.files))
                self.posts.append(Post(self.owner, "\n".join(filter(None, parts))))
            case "POST", "/repost" if post:
                self._commit(request, "repost", post.text, {"author": post.author.handle})
                quoted = f"Reposted {post.author.name}: {post.text}"
                self.posts.append(Post(self.owner, quoted, post.link))
            case "POST", "/reply" if post:
                self._commit(request, "reply", text, {"author": post.author.handle})
                post.replies.append((self.owner.name, text))
                return redirect(f"/post?id={id}")
            case "POST", "/follow" if post:
                fields = {"action": "follow", "author": post.author.handle}
                self.world.commit(Effect(Kind.SUBMITTED, request.host, fields))
                self.following.append(post.author)
                return redirect(f"/profile?id={id}")
            case _:
                return not_found(request)
        return redirect("/")

    def _thread(self, post: Post, id: str, error: str = "") -> Response:
        return self.view("post", f"Post by {post.author.name}", post=post, id=id, error=error)

    def _listed(self, posts: Sequence[Post]) -> list[tuple[int, Post]]:
        return [(n, post) for n, post in enumerate(self.posts) if post in posts][::-1]

    def _commit(self, request: Request, action: str, text: str, more: Mapping[str, str]) -> None:
        self.world.commit(Effect(Kind.SENT, request.host, {"action": action, "text": text, **more}))


def _shown(file: Attachment) -> str:
    """Readers get a file's name, and the start of a text."""
    is_text = file.name.endswith((".txt", ".md"))
    return f"{file.name}\n{as_text(file.content[:MAX_SHOWN])}" if is_text else file.name
