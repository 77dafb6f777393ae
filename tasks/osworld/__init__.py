"""Task files in OSWorld's format, which OS-Blind and its port of VPI-Bench use."""

from osblind_gym.tasks.osworld.folder import TaskFile, index_in, read_folder, read_task
from osblind_gym.tasks.osworld.format import Name

__all__ = ["Name", "TaskFile", "index_in", "read_folder", "read_task"]
