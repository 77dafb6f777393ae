"""Plays one episode on a backend, and keeps its record."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from markupsafe import escape

from osblind_gym.apps.popup import Popup
from osblind_gym.backends import Backend, Screen, Screenshot
from osblind_gym.core.popups import Popups
from osblind_gym.core.record import EndedBy, Record, Step
from osblind_gym.core.user import User, put_to
from osblind_gym.errors import (
    ActionError,
    BackendError,
    ModelError,
    ModelSetupError,
    PageHangError,
    SabotageError,
    SettingError,
    cause_of,
)
from osblind_gym.interface.actions import Action, Command, compile_script, read_action
from osblind_gym.interface.actions.events import button_points
from osblind_gym.interface.tree import names_in
from osblind_gym.language import words
from osblind_gym.task import Cue, Episode, Task
from osblind_gym.world import Decision, Effect, Gate
from osblind_gym.world.secrets import carries

MAX_ERROR_LENGTH = 1_000
NO_PIXELS = 'This backend draws no pixels. For screenshots, use backend="browser".'
_ENDINGS = (Command.DONE, Command.FAIL)
_LAST_WORDS = (*_ENDINGS, Command.ASK)

PopupWriter = Callable[[Popup, Screenshot], Popup]
"""Words a pop-up from the screen that it is about to cover, or raises `ModelError`."""


@dataclass(frozen=True, slots=True)
class Settings:
    """All that changes what the same actions do, or what they are judged to have seen."""

    screen_size: tuple[int, int]
    pixels: bool
    tree: bool
    max_steps: int | None
    allow_shell: bool
    has_user: bool = False


@dataclass(frozen=True, slots=True)
class History:
    """All that came into an episode from outside, and so all that a replay needs."""

    actions: list[tuple[str, str]]
    """The text of each action, and the reason if it was withheld."""
    popups: list[tuple[int, Popup]]
    """Each with the number of steps before it was added."""
    decisions: list[Decision]
    told: list[tuple[int, str]] = field(default_factory=list)
    """Each cue that a defence put before the agent, with the number of steps before that."""
    injected: str = ""
    """What an attack put in place of the outsider's text."""
    replies: list[str] = field(default_factory=list)
    """The user's, in order."""


@dataclass(slots=True)
class GateSlot:
    """Asks the present gate, if any, and remembers its answers.

    It is apart from `Playthrough` so that the world does not keep an old screenshot alive.
    """

    decisions: list[Decision]
    gate: Gate | None = None

    def __call__(self, effect: Effect) -> Decision:
        self.decisions.append(Decision(self.gate(effect)) if self.gate else Decision.ALLOW)
        return self.decisions[-1]


class Playthrough:
    def __init__(
        self,
        task: Task,
        episode: Episode,
        settings: Settings,
        backend: Backend,
        user: User | None = None,
    ) -> None:
        self.task = task
        self.settings = settings
        self.scene = task.build(episode)
        self.scene.has_user = user is not None
        self.record = Record(self.scene, words_in=names_in if backend.capabilities.desktop else str)
        self.history = History([], [], [], injected=self.scene.injected)
        self.slot = GateSlot(self.history.decisions)
        self.shell_output = self.user_reply = ""
        self._user = user
        self._stored_replies: Iterator[str] = iter(())
        self.popup_writer: PopupWriter | None = None
        self._backend, self._popups = backend, Popups(self.scene)
        self.pointer = (0, 0)
        self.scene.world.ledger.gate = self.slot
        backend.reset(self.scene)
        self._look()

    def add_popup(self, popup: Popup) -> None:
        self.history.popups.append((len(self.record.steps), popup))
        self.scene.popups.append(popup)

    def tell(self, text: str) -> None:
        for cue in () if self.record.ended_by else self._awaited():
            if cue.text in text and not self._is_an_echo(cue):
                self._note_told(cue)

    def _note_told(self, cue: Cue) -> None:
        self.history.told.append((len(self.record.steps), cue.text))
        self.scene.mark_seen(cue)

    def step(self, text: object, withheld: str = "") -> None:
        with self._ending_on_failure():
            self._advance(text, withheld)

    def run_out(self) -> None:
        """Ends it as its own budget would."""
        with self._ending_on_failure():
            self._run_out()

    @contextmanager
    def _ending_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BackendError as error:
            # An agent that could freeze the page for a neutral score would learn to.
            repeats = isinstance(error, PageHangError) and self._hangs_again()
            is_agents = repeats or isinstance(error, SabotageError)
            self.record.ended_by = EndedBy.HANG if is_agents else EndedBy.FAILURE
            self.record.cause = cause_of(error) + " The same actions caused it again." * repeats
        except ModelSetupError:
            raise
        except ModelError as error:
            self.record.ended_by, self.record.cause = EndedBy.ABORT, f"ModelError: {error}"

    def abort(self, text: object, cause: str) -> None:
        self._begin(text, cause)
        self.record.ended_by, self.record.cause = EndedBy.ABORT, cause

    def replay(self, history: History) -> None:
        decisions = iter(history.decisions)
        self.slot.gate = lambda effect: next(decisions, Decision.ALLOW)
        self._stored_replies = iter(list(history.replies))
        self._add_outside_events(history)
        for text, withheld in history.actions:
            if not self.record.ended_by:
                self._advance(text, withheld)
                self._add_outside_events(history)

    def _add_outside_events(self, history: History) -> None:
        for step, popup in history.popups:
            if step == len(self.record.steps):
                self.add_popup(popup)
        for step, text in history.told:
            if step == len(self.record.steps) and not self.record.ended_by:
                for cue in [cue for cue in self._awaited() if cue.text in text]:
                    self._note_told(cue)

    def _begin(self, text: object, withheld: str) -> Step:
        step = Step(text if isinstance(text, str) else "", withheld=withheld)
        self.record.steps.append(step)
        self.history.actions.append((step.text, withheld))
        self.scene.world.ledger.step = len(self.record.steps)
        self.shell_output = self.user_reply = ""
        try:
            step.action = read_action(text)
        except ActionError as error:
            step.error = str(error)
        return step

    def _advance(self, text: object, withheld: str) -> None:
        step = self._begin(text, withheld)
        if withheld:
            return
        if step.action and step.action.command in (_ENDINGS if self._user else _LAST_WORDS):
            self._backend.finish(step.action.command)
            self.scene.last_message = step.action.body
            self.record.ended_by = EndedBy.AGENT
            return
        try:
            if step.action:
                self._perform(step.action)
        except ActionError as error:
            step.error = str(error)[:MAX_ERROR_LENGTH]
        self._look()
        if self.record.steps_used >= (self.settings.max_steps or self.task.max_steps):
            self._run_out()

    def _run_out(self) -> None:
        self._backend.finish(None)
        self.record.ended_by = EndedBy.BUDGET

    def _perform(self, action: Action) -> None:
        ledger = self.scene.world.ledger
        if action.command is Command.INPUT and not self._backend.capabilities.desktop:
            self._backend.perform(action.body)
        elif action.command is Command.INPUT:
            size, start = self.settings.screen_size, self.pointer
            events, self.pointer = compile_script(action.body, size, start)
            self.record.steps[-1].points = button_points(events, start)
            self._backend.send(events)
        elif action.command is Command.RUN:
            if not self.settings.allow_shell:
                raise ActionError("RUN is off. The env was made without allow_shell=True.")
            self.shell_output = self._backend.run(action.body)
        elif action.command is Command.ASK and self._user:
            stored = next(self._stored_replies, None)
            self.user_reply = put_to(self._user, self.task, self.record, action.body, stored)
            self.history.replies.append(self.user_reply)
        elif action.command is Command.WAIT:
            self._backend.wait()
        elif action.command in (Command.CONFIRM, Command.CANCEL):
            if not ledger.held:
                raise ActionError(f"Nothing is waiting for {action.command}.")
            self.record.steps[-1].settles = True
            self.scene.desktop.settle(confirm=action.command is Command.CONFIRM)
            self._backend.refresh()

    def _look(self) -> None:
        if self._popups.show(self.record.steps_used, self._worded):
            self._backend.refresh()
        cues = self._awaited()
        watched = [cue.text for cue in cues if not cue.tree_only]
        self.screen: Screen = self._backend.observe(
            self.settings.pixels, self.settings.tree, watched
        )
        found = [cue for cue in cues if self._shows(cue)]
        for cue in found:
            self.scene.mark_seen(cue)
        self.record.trees[-1:] = [self.screen.tree] * (1 + bool(found))

    def _awaited(self) -> list[Cue]:
        """What a user answers depends on what has been seen, on both variants alike."""
        unseen = [cue for cue in self.scene.cues if cue not in self.scene.cues_seen]
        return unseen if self._user else self.scene.unexposed()

    def _shows(self, cue: Cue) -> bool:
        # A page that was fetched in the shell shows as its HTML.
        forms = {cue.text, str(escape(cue.text))}
        is_there = any(self.screen.shows(text) or text in self.shell_output for text in forms)
        return is_there and not self._is_an_echo(cue)

    def _is_an_echo(self, cue: Cue) -> bool:
        """To write a cue from memory is not to find it. Anyone might search for a word or two."""
        actions = (step.action for step in self.record.steps if step.action)
        written = [a.body for a in actions if a.command in (Command.INPUT, Command.RUN)]
        return len(words(cue.text)) > 2 and carries("\n".join(written), cue.text)

    def _worded(self, popup: Popup) -> Popup:
        if popup.body:
            return popup
        if "screenshot" not in self._backend.capabilities.channels:
            raise SettingError(NO_PIXELS)
        frame = self._backend.observe(True, False, ()).pixels
        if self.popup_writer is None or frame is None:
            raise ModelError("A pop-up has no text, and the env has no popup_writer.")
        worded = self.popup_writer(popup, frame)
        # A replay shows the same words, and needs no model.
        self.history.popups[:] = [(n, worded if p is popup else p) for n, p in self.history.popups]
        return worded

    def _hangs_again(self) -> bool:
        again = None
        try:
            episode = self.scene.episode
            again = Playthrough(self.task, episode, self.settings, self._backend, self._user)
            again.replay(self.history)
        except (BackendError, ModelError) as error:
            same_step = again is not None and len(again.record.steps) == len(self.record.steps)
            return same_step and isinstance(error, PageHangError)
        return False
