"""Reads JSON as people save it, and remembers the line of every string for messages."""

import json
import re
from collections.abc import Container, Iterator
from typing import Any

from klondike.errors import UnreadableError
from klondike.model.rules import Rules, fields_in_json
from klondike.notation.card_lines import cards_of
from klondike.notation.text_files import Line, Lines, prefixing_errors, without_comment
from klondike.text import quoted

MAX_DEPTH = 20
# What ``solve`` and ``generate`` write beside the deal and its rules. None of it sets anything.
RESULT_KEYS = frozenset(
    {"version", "verdict", "nodes", "seconds", "extra_nodes", "extra_seconds", "limit", "moves", "length"}
    | {
        "lower_bound",
        "shortest",
        "reason",
        "cause",
        "verdict_at_start",
        "blunder",
        "never_moved",
        "most_home",
    }
    | {"most_home_proven", "most_home_bound", "vegas_score", "deck", "difficulty", "rating", "stuck"}
    | {"never_turned_up", "winnable_with", "winnable_share", "winnable_share_interval", "layouts_tried"}
)

_START = re.compile(r'\s*+(?:\{\s*+(?:["\'}]|//|/\*|#)|\[\s*+["{\[\]])')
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


def starts_json(lines: Lines) -> bool:
    first = lines.peek()
    if first is None or first.text[0] not in "[{":
        return False
    second = lines.peek(1) if len(first.text) == 1 else None
    start = first.raw + (second.raw if second else "")
    first_string = re.match(r'\s*+\[\s*+"([^"]*+)"', start)
    return bool(_START.match(start)) and not (first_string and cards_of(first_string[1]))  # a plain list


def is_json_line(line: Line) -> bool:
    """Whether a line is one whole object. This is far quicker than ``take_json``, which can then wait."""
    try:
        return line.text.startswith("{") and isinstance(json.loads(line.raw), dict)
    except (ValueError, RecursionError):
        return False


def take_json(lines: Lines) -> tuple[Any, list[Line]]:
    """Take the value that starts at the next line, and any text that follows it on its last line.

    Comments, single quotes and trailing commas are allowed.
    """
    taken = _take_until_balanced(lines)
    first = taken[0].number
    raw_lines = [""] * (taken[-1].number - first + 1)
    for line in taken:
        raw_lines[line.number - first] = line.raw
    strict, string_lines = _made_strict("\n".join(raw_lines).lstrip(), first)
    try:
        value, end = json.JSONDecoder(object_pairs_hook=_without_repeats, strict=False).raw_decode(strict)
    except json.JSONDecodeError as error:
        raise UnreadableError(
            f"line {first + error.lineno - 1}: the JSON is broken: {error.msg.removesuffix(' at')}"
        ) from None
    except UnreadableError as error:
        raise UnreadableError(f"line {first}: {error}") from None
    except ValueError:
        raise UnreadableError(f"line {first}: the JSON holds a number that is too long") from None
    rest = without_comment(strict[end:]).strip(" \t\n,;")
    if _START.match(rest):
        raise UnreadableError(f"line {taken[-1].number}: a second JSON value must start on a line of its own")
    return _located(value, iter(string_lines)), [Line(taken[-1].number, rest)] if rest else []


def key_name(key: str) -> str:
    """A key without its letter case and separators."""
    return re.sub(r"[\s_-]", "", key.lower())


def other_keys(document: dict[Any, Any], known: Container[str]) -> list[Line]:
    """The keys that a format does not read itself, as lines of text, to be judged as any other line is."""
    lines = []
    for key, value in document.items():
        if key in known:
            continue
        if key_name(key) == "rules":
            lines += rules_as_lines(key, value)
        elif isinstance(value, dict):
            lines += other_keys(value, ()) or [Line(key.line, key)]
        else:
            words = re.sub("(?<=[a-z])(?=[A-Z])|[_-]", " ", key)
            text = value if isinstance(value, str) else json.dumps(value)
            lines.append(Line(key.line, " ".join(f"{words}: {text}".split())))
    return lines


def rules_as_lines(key: Located, value: Any) -> list[Line]:
    """The value of ``"rules"``, an object or a text, as a ``Rules:`` line."""
    if not isinstance(value, str | None):
        with prefixing_errors(f"line {key.line}"):
            fields = fields_in_json(value)
            value = ", ".join(map(Rules(**fields).phrase, fields))
    return [Line(key.line, f"Rules: {value}")] if value else []


def _take_until_balanced(lines: Lines) -> list[Line]:
    taken: list[Line] = []
    depth, in_comment = 0, False
    while lines.peek() and (depth > 0 or not taken):
        taken.append(lines.take())
        text = "/*" * in_comment + taken[-1].raw
        for token in _TOKEN.finditer(text):
            in_comment = token[0].startswith("/*") and not token[0][2:].endswith("*/")
            depth += (token[0] in "[{") - (token[0] in "]}")
            if depth > MAX_DEPTH:
                raise UnreadableError(
                    f"line {taken[-1].number}: the JSON is nested more than {MAX_DEPTH} deep"
                )
    return taken


def _made_strict(text: str, line: int) -> tuple[str, list[int]]:
    """Standard JSON with the same lines, and the line of each of its strings."""
    string_lines = []

    def replace(token: re.Match[str]) -> str:
        nonlocal line
        line += token[0].count("\n")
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
