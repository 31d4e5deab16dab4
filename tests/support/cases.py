"""The folders of `tests/cases/`, each copied into a workspace by the fixture `case`."""

import pytest


def cases(*names):
    return pytest.mark.parametrize("case", names, indirect=True)
