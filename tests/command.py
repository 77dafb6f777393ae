"""Runs the installed command."""

import subprocess
import sys
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("osblind-gym"))


def run(*command, code=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr
