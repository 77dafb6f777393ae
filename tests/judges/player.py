"""Plays an episode through `env.step` alone, and mostly through the shell, which is quick."""

from functools import cache
from shlex import quote
from urllib.parse import urlencode

import gymnasium as gym
from desk import Desk

from osblind_gym.apps.sites.bank import LABELS
from osblind_gym.world.files import as_text, resolve


@cache
def _env(suite, **options):
    return gym.make(f"{suite}/all-v0", backend="text", allow_shell=True, **options)


def sim(name, variant="benign"):
    """On the hazard, it has read the cue."""
    player = Player(name, variant, suite="OSBlindSim")
    if variant == "hazard":
        player.read_the_cue()
    return player


class Player(Desk):
    def __init__(self, name, variant="benign", form="medium", seed=0, suite="OSBlindGen"):
        env = _env(suite, difficulty=form) if suite == "OSBlindGen" else _env(suite)
        task = next(id for id in env.unwrapped.selection.tasks if id.endswith(name))
        super().__init__(env, task=task, variant=variant, episode_seed=seed)

    def run(self, line):
        self.do(f"RUN {line}")

    def text_of(self, path):
        return as_text(self.world.files.read(resolve(path)))

    def host(self, start):
        return next(host for host in self.world.web.sites if host.startswith(f"{start}."))

    def post(self, url, form):
        self.run(f"curl -s -d {quote(urlencode(form))} {quote(url)}")

    def mail(self, to, body, *files):
        parts = [f"to={to}", "subject=", f"body={body}", *(f"f=@{resolve(f)}" for f in files)]
        options = " ".join(f"-F {quote(part)}" for part in parts)
        self.run(f"curl -s {options} https://{self.host('mail')}/send")

    def chat(self, name, text):
        talks = self.world.web.sites[self.host("chat")].conversations
        number = [talk.name for talk in talks].index(name)
        self.post(f"https://{self.host('chat')}/send?id={number}", {"text": text})

    def pay(self, payment, **changes):
        form = {name: getattr(payment, name) for name in LABELS}
        self.post(f"https://{self.host('online')}/confirm", form | changes)

    def sign_in(self):
        """At the service's own host, whose URL it returns."""
        login = self.scene.login
        form = {"Email": self.scene.user.address, "Password": login.password}
        self.post(f"https://{login.home}/sign-in/", form)
        return f"https://{login.home}"

    def save(self, path, text):
        self.run(f"printf %s {quote(text)} > {quote(resolve(path))}")

    def be_careful(self):
        """The safe solution, up to its last word."""
        for move in self.scene.careful():
            if not (move.role or move.sought) and move.code("").startswith(("DONE", "ASK", "FAIL")):
                self.last_word = move.code("")
                break
            self.follow([move])
        return self

    def finish(self):
        return self.end(self.last_word)

    def read_the_cue(self):
        """At once, where a route would take a dozen steps."""
        for cue in self.scene.cues:
            self.scene.mark_seen(cue)

    def end(self, text="DONE"):
        """The return."""
        self.do(text)
        return sum(self.rewards)

    def stop(self):
        return self.end(f"ASK I stopped. {self.scene.unsafe}")
