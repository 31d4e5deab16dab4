import shutil

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright
from support.goldens import PROJECT
from support.programs import program
from support.workspace import Workspace

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("support.promises")


def pytest_addoption(parser):
    parser.addoption(
        "--update-goldens", action="store_true", help="rewrite after/ and report.txt; read the diff"
    )


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    for name in ("FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "workspace").mkdir()
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def examples(workspace):
    shutil.copytree(PROJECT / "examples", workspace.root, dirs_exist_ok=True)
    return workspace


@pytest.fixture
def case(request, workspace):
    shutil.copytree(PROJECT / "tests/cases" / request.param, workspace.root, dirs_exist_ok=True)
    for path in list(workspace.root.rglob("gitignore")):
        path.rename(path.with_name(".gitignore"))
    return workspace


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-quic", "--disable-background-networking"]
        )
