"""Reads JSON as people save it, and remembers the line of every string for messages."""

import json
import re
from collections.abc import Iterator
from typing import Any

from klondike.errors import UnreadableError
from klondike.quoting import quoted

MAX_DEPTH = 20

_START = re.compile(r'^[ \t]*+(?:\{\s*+(?:["\'}]|//|/\*|#)|\[\s*+["{\[\]])', re.MULTILINE)
_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\\n]|\\.)*+"?)
    | (?P<single>'[^'"\\\n]*+')
    | (?P<ignored>(?://|\#).*|/\*(?s:.*?)(?:\*/|\Z)|,(?=\s*+[\]}]))
    | [\[\]{}\n]""",
    re.VERBOSE,
)


class Located(str):
    """A string of the document, with the line that it is on."""

    line: int


def find_json(text: str) -> int | None:
    """Where the JSON in a plain text starts, below any title."""
    start = _START.search(text)
    return start.end() - len(start[0].lstrip()) if start else None


def parse_json(text: str, start: int) -> Any:
    """The value at ``start``. Comments, single quotes and trailing commas are allowed."""
    strict, string_lines = _made_strict("\n" * text.count("\n", 0, start) + text[start:])
    try:
        decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False)
        value, end = decoder.raw_decode(strict, len(strict) - len(strict.lstrip()))
    except json.JSONDecodeError as error:
        raise UnreadableError(
            f"line {error.lineno}: the JSON is broken: {error.msg.removesuffix(' at')}"
        ) from None
    except UnreadableError:
        raise
    except ValueError:
        raise UnreadableError("the JSON holds a number that is too long") from None
    if (second := find_json(strict[end:])) is not None:
        line = strict.count("\n", 0, end + second) + 1
        raise UnreadableError(f"line {line}: a second JSON value starts here; a file holds one")
    return _located(value, iter(string_lines))


def _made_strict(text: str) -> tuple[str, list[int]]:
    """Standard JSON with the same lines, and the line of each of its strings."""
    line, depth, string_lines = 1, 0, []

    def replace(token: re.Match[str]) -> str:
        nonlocal line, depth
        line += token[0].count("\n")
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_DEPTH:
            raise UnreadableError(f"line {line}: the JSON is nested more than {MAX_DEPTH} deep")
        if token["ignored"]:
            return " " + "\n" * token[0].count("\n")
        if token["string"] or token["single"]:
            string_lines.append(line)
        return f'"{token[0][1:-1]}"' if token["single"] else token[0]

    return _TOKEN.sub(replace, text), string_lines


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise UnreadableError(f"the JSON gives {quoted(key)} twice")
        fields[key] = value
    return fields


def _located(value: Any, lines: Iterator[int]) -> Any:
    if isinstance(value, str):
        string = Located(value)
        string.line = next(lines)
        return string
    if isinstance(value, list):
        return [_located(item, lines) for item in value]
    if isinstance(value, dict):
        return {_located(key, lines): _located(item, lines) for key, item in value.items()}
    return value
