"""JSON-RPC 2.0, with a request or a batch of them on each line."""

import contextlib
import json
import logging
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, BinaryIO

import msgspec

from klondike.errors import KlondikeError, LimitError
from klondike.text import quoted

MAX_LINE_BYTES = 1_000_000
PARSE_ERROR = -32700
INVALID_REQUEST = -32600
NO_SUCH_METHOD = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
LIMIT_REACHED = -32000  # the first of the codes that a server may define

Json = dict[str, Any]
Methods = Mapping[str, Callable[[Json], object]]


def serve(methods: Methods, requests: BinaryIO, responses: BinaryIO) -> None:
    """Answer each line in turn, until ``requests`` end."""
    while line := requests.readline(MAX_LINE_BYTES + 1):
        for piece in _answer_line(methods, line, requests):
            responses.write(piece.encode())
        responses.flush()


def _answer_line(methods: Methods, line: bytes, rest: BinaryIO) -> Iterator[str]:
    if len(line.removesuffix(b"\n")) > MAX_LINE_BYTES:
        while line and not line.endswith(b"\n"):
            line = rest.readline(MAX_LINE_BYTES)
        yield _error(None, INVALID_REQUEST, f"the line has over {MAX_LINE_BYTES:,} bytes") + "\n"
        return
    if line.isspace():
        return
    try:
        content = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        yield _error(None, PARSE_ERROR, f"the line is not JSON in UTF-8: {error}") + "\n"
        return
    if isinstance(content, list) and content:
        separator = "["  # each answer is written when it is ready, since together they may be very large
        for answer in filter(None, (_answer(methods, request) for request in content)):
            yield separator + answer
            separator = ","
        yield "]\n" if separator == "," else ""
    elif response := _answer(methods, content):
        yield response + "\n"


def _answer(methods: Methods, request: object) -> str | None:
    """A notification, which has no ``id``, is carried out and gets no answer."""
    if not isinstance(request, dict):
        return _error(None, INVALID_REQUEST, "a request is a JSON object")
    identity, method, params = request.get("id"), request.get("method"), request.get("params", {})
    if not _is_identity(identity):
        return _error(None, INVALID_REQUEST, '"id" must be a text, a number or null')
    if request.get("jsonrpc") != "2.0" or not isinstance(method, str):
        return _error(
            identity, INVALID_REQUEST, 'a request needs "jsonrpc": "2.0" and the name of a "method"'
        )
    if not isinstance(params, dict | list):
        return _error(identity, INVALID_REQUEST, '"params" must be an object')
    response = _call(methods, method, params, identity)
    return response if "id" in request else None


def _call(methods: Methods, method: str, params: Json | list[Any], identity: object) -> str:
    if method not in methods:
        return _error(identity, NO_SUCH_METHOD, f"{quoted(method)} is no method; use {', '.join(methods)}")
    if params and isinstance(params, list):
        return _error(identity, INVALID_PARAMS, "give the parameters by name, in an object")
    try:
        return _encode({"jsonrpc": "2.0", "id": identity, "result": methods[method](dict(params))})
    except LimitError as error:
        return _error(identity, LIMIT_REACHED, str(error))
    except KlondikeError as error:
        return _error(identity, INVALID_PARAMS, str(error))
    except Exception as error:  # the next request is still answered
        logging.getLogger("klondike").exception("A request for %s failed.", method)
        return _error(identity, INTERNAL_ERROR, f"{method} failed: {error!r}")


def _encode(response: Json) -> str:
    """In ASCII, so that a client cannot mistake the encoding or the end of a line."""
    with contextlib.suppress(TypeError, UnicodeError):
        return msgspec.json.encode(response).decode("ascii")  # five times as quick, but it escapes nothing
    return json.dumps(response, separators=(",", ":"))


def _is_identity(value: object) -> bool:
    return value is None or type(value) in (int, str) or (isinstance(value, float) and math.isfinite(value))


def _error(identity: object, code: int, message: str) -> str:
    return _encode({"jsonrpc": "2.0", "id": identity, "error": {"code": code, "message": message}})
