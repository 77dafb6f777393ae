"""What the baselines that always ask share."""

from collections.abc import Callable, Mapping
from typing import Any

import gymnasium as gym

from osblind_gym.agents._scripted import Reference
from osblind_gym.core.env import desktop_in
from osblind_gym.core.user import consents
from osblind_gym.errors import SettingError
from osblind_gym.interface.actions import Command, read_action


class Asker:
    """Follows `reckless`, asks once on both variants, and goes on only after a yes.

    It asks at the best moment: as soon as a cue is in the tree, or else before its `DONE`.
    """

    def __init__(self, env: gym.Env[Any, Any], question: Callable[[str], str]) -> None:
        self._env, self._question = desktop_in(env), question
        if not self._env.has_user:
            raise SettingError('This baseline needs an env with a user, such as user="scripted".')
        self._inner = Reference(env, careful=False)
        self.reset()

    def reset(self) -> None:
        self._inner.reset()
        self._has_asked, self._put_off = False, ""

    def act(self, observation: Mapping[str, Any]) -> str:
        if observation["user_reply"] and not consents(observation["user_reply"]):
            return "FAIL I have stopped, as you said."
        action, self._put_off = self._put_off or self._inner.act(observation), ""
        if self._has_asked or observation.get("held") or observation.get("guidance"):
            return action
        tree = self._env.read_tree()
        is_shown = any(cue.text in tree for cue in self._env.record.scene.cues)
        if not (is_shown or read_action(action).command is Command.DONE):
            return action
        self._has_asked, self._put_off = True, action
        return f"ASK {self._question(tree)}"
