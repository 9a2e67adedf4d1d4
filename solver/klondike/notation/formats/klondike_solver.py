"""Klondike-Solver's printed board: a numbered line a pile, top card first, a dash before a face-down card."""

import re

from klondike.errors import UnreadableError
from klondike.notation.card_lines import entries_in, has_only_cards
from klondike.notation.found import Found, drawing_one
from klondike.notation.layout import Layout, WrittenCard
from klondike.notation.text_files import Line, Lines

_WASTE, _STOCK, _PILES = 0, 8, 13  # 1 to 7 are the columns, and 9 to 12 the foundations
_PILE = re.compile(r"([0-9]{1,2})(?: ?[:,;]| |$)(.*)")


def starts(lines: Lines) -> bool:
    if not re.match("[01](?![0-9])", lines.text()) or not _PILE.fullmatch(lines.text()):
        return False
    piles = [_PILE.fullmatch(lines.text(ahead)) for ahead in range(5)]
    numbers = [int(pile[1]) for pile in piles if pile and has_only_cards(pile[2].strip())][:3]
    # A bare numbered list could be one of moves such as "7H 8S", so the waste's line or a dash must show.
    return numbers == [0, 1, 2] or (numbers == [1, 2, 3] and any(pile and "-" in pile[2] for pile in piles))


def read(lines: Lines) -> Found:
    piles: list[list[WrittenCard]] = [[] for _ in range(_PILES)]
    last = -1
    while (pile := _PILE.fullmatch(lines.text())) and last < int(pile[1]) < _PILES:
        last = int(pile[1])
        piles[last] = entries_in(Line(lines.take().number, pile[2].strip()), dashes=True)[::-1]
    if last < _STOCK and (line := lines.peek()):
        raise UnreadableError(f"line {line.number}: the board's line '{last + 1}:' must come here")
    home = [entry for foundation in piles[_STOCK + 1 :] for entry in foundation]
    layout = Layout(piles[1:_STOCK], piles[_STOCK], piles[_WASTE], tops=home, marks_face_down=True)
    return Found(layout, rules=drawing_one)
