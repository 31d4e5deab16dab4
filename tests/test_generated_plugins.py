import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from support.promises import check_generated
from support.workspace import Workspace


@settings(max_examples=150)
@given(st.randoms(use_true_random=True), st.sampled_from([(), (), ("--unsafe",)]))
def test_every_promise_holds(random, flags):
    with tempfile.TemporaryDirectory() as root:
        check_generated(Workspace(Path(root)), random, *flags)
