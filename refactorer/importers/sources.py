"""Reads the operations, each with its reply, from a file in any of the formats. Headers and cookies are never read."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from refactorer.errors import InputError
from refactorer.expr.values import Value
from refactorer.model.schemas import Specification
from refactorer.model.tests import value_of
from refactorer.source.document import Document
from refactorer.workspace.encoding import decode

MAX_IMPORT_BYTES = 100 * 1024 * 1024
_METHODS = ("get", "post", "put", "patch", "delete")


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    names: tuple[str, ...]  # its id, its summary, or a request's name
    reply: Callable[[], Value]  # raises `InputError`
    service: str  # what says whose API it is: a title, a collection's name or a host

    @property
    def route(self) -> str:
        return f"{self.method.upper()} {self.path}"


def read_operations(path: Path) -> list[Operation]:
    """Only those that have a successful reply in JSON. Raises `InputError`."""
    document = _load(path)
    keys = document.keys() if isinstance(document, dict) else ()
    document = document["collection"] if "collection" in keys else document
    try:
        if "openapi" in keys or "swagger" in keys:
            return list(_of_a_specification(path, document))
        if "log" in keys:
            return list(_of_a_recording(path, document["log"]["entries"]))
        if "item" in keys or "collection" in keys:
            return list(
                _of_a_collection(path, document["item"], str((document.get("info") or {}).get("name")))
            )
    except (KeyError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise InputError(
            path, "this is not in the shape that its format requires; export it again"
        ) from error
    raise InputError(
        path,
        "this is not an OpenAPI specification, a Postman collection or a HAR recording; name one of those",
    )


def _load(path: Path) -> Value:
    try:
        if path.stat().st_size > MAX_IMPORT_BYTES:
            raise InputError(path, f"the file is over the limit of {MAX_IMPORT_BYTES >> 20} MB; trim it")
        text, _ = decode(path, path.read_bytes(), MAX_IMPORT_BYTES)
    except OSError as error:
        raise InputError(path, f"cannot be read ({error.strerror}); give a file on this machine") from error
    if not text.lstrip().startswith(("{", "[")):
        return next(map(value_of, Document(path, text).roots), None)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        place = (error.lineno, error.colno) if isinstance(error, json.JSONDecodeError) else (1, 1)
        raise InputError(
            path,
            f"not valid JSON ({getattr(error, 'msg', 'it is nested too deeply')}); export it again",
            *place,
        ) from error


def _of_a_specification(path: Path, document: Value) -> Iterator[Operation]:
    specification = Specification(path, document)
    service = f"{(document.get('info') or {}).get('title')} {document.get('host')} {document.get('servers')}"
    for route, item in (document.get("paths") or {}).items():
        item = item if isinstance(item, dict) else {}
        for method in (each for each in _METHODS if each in item):
            replies = item[method].get("responses") or {}
            code = min((each for each in replies if each.startswith("2")), default="default")
            names = tuple(
                str(item[method][key]) for key in ("operationId", "summary") if item[method].get(key)
            )
            if code in replies:
                yield Operation(
                    method,
                    route,
                    names,
                    partial(_specified_reply, path, specification, replies[code]),
                    service,
                )


def _specified_reply(path: Path, specification: Specification, response: Value) -> Value:
    try:
        response = specification.resolved(response)
        # Version 2 has the schema and the examples on the response itself.
        content = response.get("content")
        media = (
            next((each for kind, each in content.items() if "json" in kind or kind == "*/*"), None)
            if content
            else response
        )
        if media is None:
            raise InputError(path, "its reply is not JSON, so it makes no sample")
        examples = media.get("examples") or {}
        named = (
            (specification.resolved(each).get("value") for each in examples.values())
            if content
            else (each for kind, each in examples.items() if "json" in kind)
        )
        example = next((each for each in (media.get("example"), *named) if each is not None), None)
    except (AttributeError, TypeError) as error:
        raise InputError(path, "its reply is not in the shape that OpenAPI requires; correct it") from error
    if isinstance(example, str) and example.lstrip().startswith(("{", "[")):
        return _parsed(path, example)
    return specification.reply_for(media.get("schema")) if example is None else example


def _of_a_collection(path: Path, items: Value, title: str) -> Iterator[Operation]:
    for item in items:
        yield from _of_a_collection(path, item.get("item") or (), title)
        request = item.get("request") or {}
        url = request if isinstance(request, str) else request.get("url") or ""
        address = (
            url if isinstance(url, str) else url.get("raw") or "/" + "/".join(map(str, url.get("path") or ()))
        )
        saved = (
            each
            for each in item.get("response") or ()
            if _is_a_success(each.get("code") or 200, each.get("body"))
        )
        for reply in list(saved)[:1]:
            method = "get" if isinstance(request, str) else str(request.get("method") or "get").lower()
            yield Operation(
                method,
                _route(address),
                (str(item.get("name") or ""),),
                partial(_parsed, path, reply.get("body")),
                f"{title} {address}",
            )


def _of_a_recording(path: Path, entries: Value) -> Iterator[Operation]:
    for entry in entries:
        content = entry["response"].get("content") or {}
        text = content.get("text")
        if text and content.get("encoding") == "base64":
            text = (
                base64.b64decode(text).decode(errors="replace")
                if "json" in content.get("mimeType", "")
                else "not JSON"
            )
        if _is_a_success(entry["response"]["status"], text) and (text or entry["response"]["status"] == 204):
            yield Operation(
                entry["request"]["method"].lower(),
                _route(entry["request"]["url"]),
                (),
                partial(_parsed, path, text),
                entry["request"]["url"],
            )


def _is_a_success(status: Value, body: str | None) -> bool:
    return str(status).startswith("2") and (not body or body.lstrip().startswith(("{", "[")))


def _route(address: str) -> str:
    """Without the host, which in Postman may be a variable, and without the query, which may hold a key."""
    address = re.sub(r"^\{\{[^}]*\}\}", "https://host", address)
    return (
        urlsplit(address if "://" in address or address.startswith("/") else f"https://{address}").path or "/"
    )


def _parsed(path: Path, text: str | None) -> Value:
    try:
        return json.loads(text) if text else None
    except (ValueError, RecursionError) as error:
        raise InputError(
            path, "its saved reply is not valid JSON, or was cut short; save it again"
        ) from error
