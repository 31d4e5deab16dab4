"""Installs the .vsix in real VS Code and applies a fold: python editors/vscode/trial.py [SCREENSHOT.png]

Needs `code-server` and `chromium` on PATH, the `test` extra, and `npm run package` done here.
"""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from refactorer import api

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parents[1] / "examples" / "replace-laptop"
PLUGIN = "replace_laptop.yaml"
SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "files.exclude": {".venv": True},
    "files.autoSave": "afterDelay",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


def wait_until(is_done, what):
    deadline = time.monotonic() + 60
    while not is_done():
        if time.monotonic() > deadline:
            sys.exit(f"Waited in vain for {what}.")
        time.sleep(0.2)


def write_settings(folder, settings):
    folder.mkdir(parents=True)
    (folder / "settings.json").write_text(json.dumps(settings))
    return folder / "settings.json"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def code_server(scratch):
    command = ["code-server", "--config", scratch / "config.yaml", "--user-data-dir", scratch / "data"]
    command += ["--extensions-dir", scratch / "extensions"]
    # No gallery, so that nothing is asked of the network.
    environment = {**os.environ, "EXTENSIONS_GALLERY": "{}"}
    subprocess.run([*command, "--install-extension", HERE / "refactor.vsix"], check=True, env=environment)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command += ["--bind-addr", f"127.0.0.1:{port}", "--auth", "none", "--disable-workspace-trust"]
    command += ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    server = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, start_new_session=True)
    try:
        wait_until(lambda: is_listening(port), "code-server")
        yield f"http://127.0.0.1:{port}"
    finally:
        os.killpg(server.pid, signal.SIGTERM)
        server.wait()


def apply_the_fold(page, settings, screenshot):
    page.get_by_role("treeitem", name=PLUGIN).click()
    expect(page.get_by_text("which is not the refactor command").first).to_be_visible()
    print("A wrong `refactor.path` is reported.")
    page.locator(".notification-toast").first.hover()
    page.get_by_role("button", name="Clear Notification").first.click()
    settings.write_text("{}")
    expect(page.locator(".squiggly-warning").first).to_be_attached()
    print("With the setting cleared, the command is found in `.venv` and findings are shown.")
    page.locator(".view-line", has_text="action_activity").first.click(position={"x": 80, "y": 8})
    page.keyboard.press("Control+.")
    expect(page.locator(".action-widget").get_by_text("Fold 3 actions")).to_be_visible()
    if screenshot:
        page.screenshot(path=screenshot)
    page.keyboard.press("Enter")


def main(screenshot=None):
    expect.set_options(timeout=60_000)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        folder = shutil.copytree(EXAMPLE, scratch / EXAMPLE.name)
        expected = api.plan(folder, select=["chained-actions"]).files
        (folder / ".venv").symlink_to(sys.prefix)
        write_settings(scratch / "data" / "User", SETTINGS)
        settings = write_settings(scratch / "data" / "Machine", {"refactor.path": "/no/such/refactor"})
        with code_server(scratch) as address, sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-quic"]
            )
            page = browser.new_page(viewport={"width": 1280, "height": 680})
            page.route(lambda url: not url.startswith(address), lambda route: route.abort())
            page.goto(f"{address}/?folder={folder}")
            apply_the_fold(page, settings, screenshot)
            wait_until(
                lambda: all(each.path.exists() and each.path.read_bytes() == each.after for each in expected),
                "the files that `refactor apply` writes",
            )
        print(f"The quick fix wrote the same {len(expected)} files as `refactor apply`.")


if __name__ == "__main__":
    main(*sys.argv[1:])
