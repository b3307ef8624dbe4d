"""nbgrader looks for files by patterns that begin with the course's path, so `[` hides them all."""

import glob
import os
from types import SimpleNamespace

from nbgrader import utils
from nbgrader.apps import api
from nbgrader.converters import base


def take_folders_literally() -> None:
    """For nbgrader's own commands and Formgrader, as well as for ours."""
    for module in utils, api, base:
        module.glob = SimpleNamespace(glob=_matches)


def _matches(pattern: str) -> list[str]:
    folder = os.path.dirname(pattern)
    while not os.path.isdir(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return glob.glob(glob.escape(folder) + pattern.removeprefix(folder))
