"""The workbench's routes. Every address starts with a secret token, and only this machine's browser is answered."""

import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, jsonify, request, send_from_directory

from refactorer.errors import InputError
from refactorer.importers.scrubbing import Scrubber
from refactorer.ui.bench import Bench, Refused, fingerprint
from refactorer.ui.entering import Entered, load, scrubbed
from refactorer.ui.reviewing import Review, checklist_for, take_back
from refactorer.workspace.snapshot import MAX_FILE_BYTES

_STATIC = Path(__file__).with_name("static")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_TYPES = {".js": "text/javascript"}  # Windows may know it as plain text
_Body = dict[str, Any]


def create_app(bench: Bench, token: str, port: int) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = 4 * MAX_FILE_BYTES
    hosts = (f"127.0.0.1:{port}", f"localhost:{port}")
    commands = _commands(bench)

    @app.before_request
    def admit() -> None:
        """Another site could reach this port through the browser, under its own name or with its own origin."""
        given = request.path.split("/")[1].encode()
        origin = request.headers.get("Origin")
        is_own_origin = origin == f"http://{request.host}" or (
            origin is None and request.method in ("GET", "HEAD")
        )
        if (
            request.headers.get("Host") not in hosts
            or not is_own_origin
            or not secrets.compare_digest(given, token.encode())
        ):
            abort(403, "Open the address that `refactor ui` printed.")

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/<_>/", defaults={"name": "index.html"})
    @app.get("/<_>/<name>")
    def page(_: str, name: str) -> Response:
        return send_from_directory(_STATIC, name, mimetype=_TYPES.get(Path(name).suffix))

    @app.post("/<_>/api/<name>")
    def command(_: str, name: str) -> tuple[Response, int]:
        try:
            return jsonify((commands.get(name) or abort(404))(request.get_json())), 200
        except Refused as refusal:
            return jsonify(error=str(refusal)), refusal.status
        except InputError as error:
            place = f"`{bench.name_of(error.path)}`, line" if error.path.is_absolute() else "Line"
            return jsonify(error=f"{place} {error.line}: {error.message}."), 422
        except OSError as error:
            return jsonify(
                error=f"A file could not be written ({error.strerror}). What you typed is kept."
            ), 500

    return app


def _commands(bench: Bench) -> dict[str, Callable[[_Body], object]]:
    scrubber = Scrubber()

    def path(body: _Body) -> Path:
        return bench.plugin_path(body["file"])

    def save(body: _Body) -> object:
        Entered(bench, path(body), body["draft"]).save(body.get("overwrites", False))
        bench.remember("drafts", path(body), None)
        return load(bench, path(body))

    def tick(body: _Body) -> None:
        if checklist := bench.recall("checklists", path(body)):
            bench.remember("checklists", path(body), {**checklist, "ticks": body["ticks"]})

    def start(_: _Body) -> object:
        saved = list(bench.plugins())
        drafts = (bench.root / each for each in bench.state()["drafts"])
        unsaved = [
            {"file": bench.name_of(each), "name": each.stem, "description": "Not saved yet."}
            for each in drafts
            if each.is_relative_to(bench.folder) and not each.exists()
        ]
        return {
            "id": fingerprint(bytes(bench.folder)),
            "folder": bench.folder.name,
            "plugins": saved + unsaved,
        }

    return {
        "start": start,
        "example": lambda _: {"file": bench.add_example()},
        "load": lambda body: {"saved": load(bench, path(body)), "draft": bench.recall("drafts", path(body))},
        "keep": lambda body: bench.remember("drafts", path(body), body["draft"]),
        "check": lambda body: Entered(bench, path(body), body["draft"]).checked(),
        "scrub": lambda body: scrubbed(body["text"], scrubber),
        "save": save,
        "review": lambda body: Review(bench, path(body), body["choices"]).shown(),
        "try": lambda body: Review(bench, path(body), body["choices"]).tried(body["slot"], body["value"]),
        "apply": lambda body: Review(bench, path(body), body["choices"], writes=True).apply(body["digest"]),
        "undo": lambda body: take_back(bench, path(body)),
        "checklist": lambda body: checklist_for(bench, path(body)),
        "tick": tick,
    }
