"""Real programs that some tests drive."""

import os
import shutil

import pytest


def program(name):
    """A test is skipped without it, except in CI, which installs them all."""
    found = shutil.which(name)
    if not found:
        (pytest.fail if os.environ.get("REFACTOR_TEST_ALL") else pytest.skip)(f"needs `{name}` on PATH")
    return found
