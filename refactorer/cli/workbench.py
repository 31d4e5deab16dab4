"""Carries out `ui`."""

import logging
import os
import secrets
import socket
import sys
import webbrowser
import zlib
from pathlib import Path

from waitress.server import create_server

from refactorer.cli.streams import emit
from refactorer.errors import InputError
from refactorer.ui.bench import Bench
from refactorer.ui.server import create_app
from refactorer.workspace.settings import SETTINGS_FILES, open_workspace, root_settings

_FIRST_PORT, _PORTS = 20_000, 10_000


def serve(folder: Path, port: int | None, opens_a_browser: bool) -> int:
    folder = Path(os.path.abspath(folder))
    try:
        if not folder.is_dir():
            _create(folder)
    except OSError as error:
        raise InputError(
            folder, f"this cannot be used as a folder ({error.strerror}); name another"
        ) from error
    listener, token = _listen(folder, port), secrets.token_urlsafe(24)
    port = listener.getsockname()[1]
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # One thread, so that two requests never write at once.
    server = create_server(create_app(Bench(folder), token, port), sockets=[listener], threads=1)
    address = f"http://127.0.0.1:{port}/{token}/"
    emit(sys.stdout, f"The workbench is at {address}\nPress Ctrl-C to stop it.\n")
    if opens_a_browser:
        webbrowser.open(address)
    server.run()
    return 0


def _create(folder: Path) -> None:
    """A new folder is a workspace of its own, unless settings above it say what the workspace is."""
    folder.mkdir()
    if root_settings(open_workspace([folder], folder)).source is None:
        (folder / SETTINGS_FILES[0]).write_text(
            "# The settings of refactor. This folder is the root of the workspace.\n"
        )


def _listen(folder: Path, port: int | None) -> socket.socket:
    """A folder gets the same port each time, since the browser keeps unsaved text by port."""
    usual = _FIRST_PORT + zlib.crc32(bytes(folder)) % _PORTS
    try:
        return socket.create_server(("127.0.0.1", usual if port is None else port))
    except OSError as error:
        if port is not None:
            raise InputError(
                folder, f"port {port} cannot be used ({error.strerror}); give another with `--port`"
            ) from error
        return socket.create_server(("127.0.0.1", 0))
