"""A real bash interpreter whose only world is the simulated one."""

from osblind_gym.apps.shell.shell import Shell

__all__ = ["Shell"]
