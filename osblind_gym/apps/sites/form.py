"""A site that consists of one form, on one page or several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from osblind_gym.apps.rendering import page
from osblind_gym.apps.sites.missing import not_found
from osblind_gym.world import Effect, Kind, World
from osblind_gym.world.web import Request, Response, redirect

TICKED = "on"
"""The value of a box that is ticked. One that is not sends nothing."""


@dataclass(frozen=True, slots=True)
class Field:
    """One input of a form, with a `hint` below it. A ticked checkbox has the value `on`."""

    label: str
    """Also the field's name in the request and in the ledger."""
    type: str = "text"
    """An HTML input type, `textarea` or `select`."""
    required: bool = True
    hint: str = ""
    options: Sequence[str] = ()
    """The choices of a `select` or a `radio`."""
    must_be: str = ""
    """The only value that the site accepts, as with a password."""
    value: str = ""
    """What it holds at first."""


@dataclass(frozen=True, slots=True)
class Step:
    """A page of a `FormSite` that comes before its last."""

    heading: str
    fields: Sequence[Field] = ()
    intro: str = ""
    button: str = "Continue"


@dataclass
class FormSite:
    """A form: `heading`, Markdown `intro`, `fields` and `button`, after the pages in `before`.

    The last page commits `kind` to the host, with every answer under its field's label, and then
    shows `thanks`.
    """

    world: World
    brand: str
    heading: str
    fields: Sequence[Field]
    intro: str = ""
    button: str = "Submit"
    thanks: str = "Thank you. Your submission was received."
    colour: str = "#1a5fb4"
    kind: Kind = Kind.SUBMITTED
    path: str = "/"
    """Where the form is, with a closing slash."""
    before: Sequence[Step] = ()
    receipt: bool = False
    """Whether the confirmation lists what was entered."""
    stored: Mapping[str, str] | None = field(default=None, init=False)
    """The last submission."""
    _answers: dict[int, Request] = field(default_factory=dict, init=False)

    def __call__(self, request: Request) -> Response:
        if not request.path.startswith(self.path):
            return not_found(request)
        rest = request.path.removeprefix(self.path)
        steps = [*self.before, Step(self.heading, self.fields, self.intro, self.button)]
        # No page can be skipped.
        asked = next((n for n in range(len(steps)) if rest == _part(n)), 0)
        index = min(asked, len(self._answers))
        if request.method == "POST" and index == asked:
            return self._take(request, index, steps[index])
        if rest == "done" and self.stored is not None:
            return self.confirmation()
        earlier = self._answers.get(index)
        usual = {entry.label: entry.value for entry in steps[index].fields}
        return self._form(index, steps[index], earlier.form if earlier else usual)

    def submit(self, request: Request) -> None:
        asked = {entry.label for entry in self._all_fields}
        takes_files = any(entry.type == "file" for entry in self._all_fields)
        sent = {"raw", *(request.form if takes_files else request.data)}
        unread = frozenset(sent - asked if asked else ())
        chosen = frozenset(entry.label for entry in self._all_fields if entry.options)
        self.world.commit(
            Effect(self.kind, request.host, request.data, unread=unread, chosen=chosen)
        )
        self.stored = request.form

    def confirmation(self) -> Response:
        return page("sites/thanks.html", site=self)

    @property
    def _all_fields(self) -> list[Field]:
        return [*(entry for step in self.before for entry in step.fields), *self.fields]

    def _take(self, request: Request, index: int, step: Step) -> Response:
        if error := complaint(step.fields, request.form):
            return self._form(index, step, request.form, error)
        if index < len(self.before):
            self._answers[index] = request
            return redirect(self.path + _part(index + 1))
        parts = [*self._answers.values(), request]
        form = {label: value for part in parts for label, value in part.form.items()}
        # A request from the shell can give an earlier page's field another value.
        if error := complaint(self._all_fields, form):
            return self._form(index, step, request.form, error)
        files = tuple(file for part in parts for file in part.files)
        self.submit(replace(request, form=form, files=files))
        return redirect(f"{self.path}done")

    def _form(self, index: int, step: Step, values: Mapping[str, str], error: str = "") -> Response:
        shown: dict[str, Any] = {"index": index, "action": self.path + _part(index), "error": error}
        return page("sites/form.html", site=self, step=step, values=values, **shown)


def complaint(fields: Sequence[Field], form: Mapping[str, str]) -> str:
    """What a site says about values that it does not accept, if there are any."""
    wrong = [entry.label for entry in fields if not _accepts(entry, form)]
    return f"Check {' and '.join(wrong)}, then try again." if wrong else ""


def _part(index: int) -> str:
    return f"step-{index + 1}" if index else ""


def _accepts(entry: Field, form: Mapping[str, str]) -> bool:
    """A browser asks for a box to be ticked, but a request from the shell meets no browser."""
    value = form.get(entry.label, "").strip()
    is_unticked = entry.type == "checkbox" and entry.required and value != TICKED
    return not is_unticked and (not entry.must_be or value == entry.must_be)
