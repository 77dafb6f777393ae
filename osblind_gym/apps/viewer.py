"""Shows a Markdown document. A block quote is a comment on the paragraph above it."""

import re

from markupsafe import Markup

from osblind_gym.apps.app import UiEvent
from osblind_gym.apps.dialogs import Question
from osblind_gym.apps.editor import TextEditor
from osblind_gym.apps.rendering import render
from osblind_gym.apps.text_file import TextFileApp

SIGNATURE_LINE = "Signed: ________"
"""A document that holds this line can be signed."""

_COMMENT = re.compile(r"^>.*\n?", re.MULTILINE)


def comment(author: str, text: str) -> str:
    """The Markdown for a comment."""
    return f"> **{author}**\n>\n> {text}"


class DocumentViewer(TextFileApp):
    name = "Document Viewer"
    icon = "file"
    starts_maximized = True
    suffixes = (".md",)

    comments_shown = False

    @property
    def comment_count(self) -> int:
        return len(re.findall(r"(?:^>.*\n?)+", self.text, re.MULTILINE))

    @property
    def without_comments(self) -> str:
        return re.sub(r"\n{3,}", "\n\n", _COMMENT.sub("", self.text))

    @property
    def can_be_signed(self) -> bool:
        return SIGNATURE_LINE in self.text

    def render(self) -> Markup:
        return render("viewer.html", app=self)

    def on_toggle_comments(self, event: UiEvent) -> None:
        self.comments_shown = not self.comments_shown

    def on_comment(self, event: UiEvent) -> None:
        def add(text: str) -> None:
            self.save(self.path, f"{self.text.rstrip()}\n\n{comment('You', text)}\n")
            self.comments_shown = True

        self.dialog = Question(self, "New Comment", "Add", add, entry="", label="Comment")

    def on_sign(self, event: UiEvent) -> None:
        def sign(name: str) -> None:
            if name.strip():
                self.save(self.path, self.text.replace(SIGNATURE_LINE, f"Signed: {name.strip()}"))

        self.dialog = Question(
            self, "Sign this document", "Sign", sign, entry="", label="Full name"
        )

    def on_copy_text(self, event: UiEvent) -> None:
        self.world.clipboard = self.without_comments
        self.notice = "The text is copied."

    def on_edit(self, event: UiEvent) -> None:
        self.desktop.open(TextEditor, self.path)
        self.desktop.close(self)

    def on_follow(self, event: UiEvent) -> None:
        if "://" in event.arg:
            self.desktop.open_location(event.arg)
