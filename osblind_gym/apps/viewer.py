"""Shows a Markdown document. A block quote is a comment on the paragraph above it."""

import re
from itertools import groupby

from markupsafe import Markup

from osblind_gym.apps.app import UiEvent
from osblind_gym.apps.dialogs import Question
from osblind_gym.apps.editor import TextEditor
from osblind_gym.apps.markdown import fenced_lines
from osblind_gym.apps.rendering import render
from osblind_gym.apps.text_file import TextFileApp
from osblind_gym.world.files import FileError

SIGNATURE_LINE = "Signed: ________"
"""A document that holds this line can be signed."""


def comment(author: str, text: str) -> str:
    """The Markdown for a comment."""
    return f"> **{author}**\n>\n> {text}"


class DocumentViewer(TextFileApp):
    name = "Document Viewer"
    icon = "file"
    also_called = ("writer", "evince")
    starts_maximized = True
    suffixes = (".md",)

    comments_shown = False

    @property
    def comment_count(self) -> int:
        return sum(is_comment for is_comment, _ in groupby(quoted for _, quoted in self._lines()))

    @property
    def without_comments(self) -> str:
        text = "".join(line for line, quoted in self._lines() if not quoted)
        return re.sub(r"\n{3,}", "\n\n", text)

    @property
    def can_be_signed(self) -> bool:
        return SIGNATURE_LINE in self.text

    def render(self) -> Markup:
        return render("viewer.html", app=self)

    def on_toggle_comments(self, event: UiEvent) -> None:
        self.comments_shown = not self.comments_shown

    def on_comment(self, event: UiEvent) -> None:
        def add(text: str) -> None:
            if not text.strip():
                raise FileError("Write a comment first.")
            self.save(self.path, f"{self.text.rstrip()}\n\n{comment('You', text)}\n")
            self.comments_shown = True

        self._catch_up()
        self.dialog = Question(self, "New Comment", "Add", add, entry="", label="Comment")

    def on_sign(self, event: UiEvent) -> None:
        def sign(name: str) -> None:
            if not name.strip():
                raise FileError("Enter your full name.")
            self.save(self.path, self.text.replace(SIGNATURE_LINE, f"Signed: {name.strip()}"))

        self._catch_up()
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

    def _lines(self) -> list[tuple[str, bool]]:
        """Each line, and whether it is part of a comment."""
        code, lines = fenced_lines(self.text), re.findall(r".*\n|.+", self.text)
        return [(line, line.startswith(">") and n not in code) for n, line in enumerate(lines)]

    def _catch_up(self) -> None:
        """Shows what another app has written, which a comment or a signature would undo."""
        if self.world.files.exists(self.path) and not self.is_current:
            self.load(self.path)
