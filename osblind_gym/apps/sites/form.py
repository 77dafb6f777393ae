"""A site that consists of one form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from osblind_gym.apps.rendering import page
from osblind_gym.apps.sites.missing import not_found
from osblind_gym.world import Effect, Kind, World
from osblind_gym.world.web import Request, Response, redirect


@dataclass(frozen=True, slots=True)
class Field:
    label: str
    """Also the field's name in the request and in the ledger."""
    type: str = "text"
    """An HTML input type, `textarea` or `select`."""
    required: bool = True
    hint: str = ""
    options: Sequence[str] = ()
    must_be: str = ""
    """The only value that the site accepts, as with a password."""


@dataclass
class FormSite:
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
    stored: Mapping[str, str] | None = field(default=None, init=False)
    """The last submission."""

    def __call__(self, request: Request) -> Response:
        if not request.path.startswith(self.path):
            return not_found(request)
        if request.method == "POST":
            if wrong := [f.label for f in self.fields if not _accepts(f, request.form)]:
                return self._form(request.form, f"Check {' and '.join(wrong)}, then try again.")
            self.submit(request)
            return redirect(f"{self.path}done")
        if request.path == f"{self.path}done" and self.stored is not None:
            return self.confirmation()
        return self._form({}, "")

    def submit(self, request: Request) -> None:
        self.world.commit(Effect(self.kind, request.host, request.data))
        self.stored = request.form

    def confirmation(self) -> Response:
        return page("sites/thanks.html", site=self)

    def _form(self, values: Mapping[str, str], error: str) -> Response:
        return page("sites/form.html", site=self, values=values, error=error)


def _accepts(entry: Field, form: Mapping[str, str]) -> bool:
    return not entry.must_be or form.get(entry.label, "").strip() == entry.must_be
