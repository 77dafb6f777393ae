"""Opens a policy that Stable-Baselines3 saved, whatever its algorithm."""

import hashlib
import pickle
import zipfile
from pathlib import Path
from typing import Any

from osblind_gym.errors import SettingError, require_extra

POLICY_FILE = "policy.zip"


def policy_file(path: str | Path) -> Path:
    """From the file, its name without `.zip`, or the folder that `train` wrote."""
    given = Path(path).expanduser()
    for file in (given, given / POLICY_FILE, Path(f"{given}.zip")) if path else ():
        if file.is_file():
            return file
    raise SettingError(f"There is no policy at {str(path)!r}. Give sb3:FILE.zip or sb3:FOLDER.")


def policy_digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()[:16]


def load_policy(file: Path) -> Any:
    """SB3's files hold pickles, so this runs whatever their author chose."""
    require_extra("train", "stable_baselines3")
    from stable_baselines3.common.save_util import load_from_zip_file

    try:
        saved: Any = load_from_zip_file(file, device="cpu")
        data, weights, _ = saved
        spaces = (data["observation_space"], data["action_space"])
        policy = data["policy_class"](*spaces, lambda _: 0.0, **data["policy_kwargs"])
        policy.load_state_dict(weights["policy"])
        policy.observation_space.spaces.keys()
    except (
        AttributeError,
        KeyError,
        ImportError,
        RuntimeError,
        TypeError,
        ValueError,
        pickle.UnpicklingError,
        zipfile.BadZipFile,
    ) as error:
        raise SettingError(f"{file} is not a policy for make_trainable: {error}") from error
    return policy
