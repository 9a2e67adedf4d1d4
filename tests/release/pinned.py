"""Comparing today's output with the releases'. Keys and columns may be added."""

import csv
import json
from pathlib import Path

import pytest

RELEASES = FIRST, SECOND = Path(__file__).with_name("bfe72bf"), Path(__file__).with_name("7a92c4b")
LOSING_MOVES = ["draw", "draw", "4S t2", "draw"]  # in deal 4, which the third of them loses

in_each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def read_rows(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))


def assert_extends(new, old, where="top"):
    """``new`` has all that ``old`` has, with the same values."""
    if isinstance(old, dict):
        assert new.keys() >= old.keys(), where
        for key in old:
            assert_extends(new[key], old[key], f"{where}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for index, (ours, theirs) in enumerate(zip(new, old, strict=True)):
            assert_extends(ours, theirs, f"{where}[{index}]")
    else:
        assert (new, type(new)) == (old, type(old)), where
