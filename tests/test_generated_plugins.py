import tempfile
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.promises import check_generated
from support.workspace import Workspace


@settings(max_examples=150)
@given(st.randoms(use_true_random=True), st.sampled_from([(), (), ("--unsafe",)]))
def test_every_promise_holds(random, flags):
    with tempfile.TemporaryDirectory() as root:
        check_generated(Workspace(Path(root)), random, *flags)


@pytest.mark.parametrize(
    ("seed", "plain_only", "flags"),
    [
        pytest.param(1263, False, ("--allow", "unread-text"), id="a caller reads less of its callee"),
        pytest.param(21737, False, (), id="a new compound action is a caller"),
        pytest.param(540, True, (), id="a mapped object is tested for null"),
    ],
)
def test_a_rare_plugin(seed, plain_only, flags, workspace):
    check_generated(workspace, Random(seed), *flags, plain_only=plain_only)
