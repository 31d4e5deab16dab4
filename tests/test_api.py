"""What is pinned here must keep working in every later release."""

import shutil

import pytest
from support.texts import CHAIN

from refactorer import api, authoring


def test_the_public_names():
    assert set(api.__all__) >= {
        "Error",
        "File",
        "Finding",
        "Fix",
        "Report",
        "Verification",
        "apply",
        "plan",
        "verify",
    }
    assert set(authoring.__all__) >= {"Call", "Plugin", "Problem", "Slot", "rule"}


def test_plan_apply_and_verify(workspace, tmp_path):
    path = workspace.write("p.yaml", CHAIN)
    before = shutil.copytree(workspace.root, tmp_path / "before")
    report = api.plan(workspace.root, select=["rules-in-description"], ignore=[], unsafe=False)
    (finding,), (file,) = report.findings, report.files
    assert (finding.rule, finding.path, finding.line, finding.column, finding.severity) == (
        "rules-in-description",
        path,
        3,
        5,
        "warning",
    )
    assert (finding.fix.safety, finding.fix.included, finding.fix.tokens_saved, finding.fix.basis) == (
        "safe",
        True,
        9,
        "counted",
    )
    assert file.before == path.read_bytes() == CHAIN.encode()
    assert b"+    validation_policy:" in report.diff
    assert api.apply(str(path), select=["rules-in-description"]).files == (file,)
    assert path.read_bytes() == file.after
    verification = api.verify(before, workspace.root)
    assert (verification.verdict, verification.differences, len(verification.changes)) == ("same", (), 3)


def test_bad_input_is_data_and_a_bad_rule_name_raises(workspace):
    path = workspace.write("p.yaml", "action_name: a\naction_name: b\n")
    (error,) = api.plan(path).errors
    assert (error.path, error.line, error.column) == (path, 2, 1)
    with pytest.raises(ValueError, match="no rule is named"):
        api.plan(path, select=["nope"])
