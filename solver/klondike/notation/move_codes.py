"""The move codes of other solvers, which go from pile to pile."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from klondike.errors import IllegalMoveError, UnreadableError
from klondike.model.board import Board
from klondike.model.cards import SUIT_NAMES, SUITS, Card
from klondike.model.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE, WASTE
from klondike.notation.steps import Step, card_turned_up
from klondike.notation.text_files import Line
from klondike.text import quoted

_NUMBER_CODE = re.compile(
    r"DR(?P<draws>[0-9]{1,2})|(?P<recycle>NEW)|F(?P<flip>[1-7])"
    r"|(?![CDSH]{2})(?P<source>[1-7WCDSH])(?!(?P=source))(?P<target>[1-7CDSH])(?:-(?P<count>[0-9]{1,2}))?"
)
_LETTER_CODE = re.compile("@|(?![B-E]{2})(?P<source>[A-L])(?!(?P=source))(?P<target>[B-L])")
_ARROW_CODE = re.compile("=|(?P<card>(?:10|[2-9AJQK])[♥♦♣♠]):(?P<source>[D♥♦♣♠1-7])▸(?P<target>[♥♦♣♠1-7])")
_COLON_CODE = re.compile(
    "(?P<draws>[0-9]{0,2})D|(?P<recycle>R)"
    "|(?!F.:F)(?P<source>W|T[1-7]|F[1-4]):(?P<target>T[1-7]|F[1-4])(?:@(?P<count>[0-9]{1,2}))?"
)
_OUTLINE = re.compile(r"(?:(?:[DP]S|[DS]P|R) \w{1,2}[♥♦♣♠](?:, ?|$))+")  # lonelybot's, which names no piles
_LABEL = re.compile("^(?:moves|solution) ?: ?", re.IGNORECASE)


class Dialect(NamedTuple):
    """One program's codes. ``piles`` are its names of the waste, the foundations C D H S, and the columns.

    A foundation named ``-`` has no fixed name: it takes a number when it is first used.
    """

    program: str
    code: re.Pattern[str]
    examples: str
    piles: str

    def words(self, lines: list[Line]) -> list[tuple[str, int]]:
        """Each code with its line. Between letter codes, and even within one, white space means nothing."""
        words = [(word, line.number) for line in lines for word in _words_of(line.text)]
        if self.code is not _LETTER_CODE:
            return words
        numbers = [number for word, number in words for _ in word]
        codes = re.finditer("@|..?", "".join(word for word, _ in words))
        return [(code[0], numbers[code.start()]) for code in codes]

    def share_of_codes(self, lines: list[Line]) -> float:
        words = self.words(lines)
        return sum(bool(self.code.fullmatch(word)) for word, _ in words) / max(len(words), 1)

    def steps(self, lines: list[Line]) -> Iterator[Step]:
        names = zip(self.piles.split(), (WASTE, *SUITS, *COLUMNS), strict=True)
        piles = {name: pile for name, pile in names if name != "-"}
        for number, (word, line) in enumerate(self.words(lines), 1):
            if not (code := self.code.fullmatch(word)):
                raise UnreadableError(
                    f"line {line}: {quoted(word)} is not a move code of {self.program}, "
                    f"as {self.examples} are"
                )
            parts = code.groupdict()
            play = functools.partial(self._play, parts, piles)
            yield Step(f"move {number} ({word}) on line {line}", play, int(parts.get("draws") or 1))

    def _play(self, code: dict[str, str], piles: dict[str, str], board: Board) -> None:
        if code["source"]:
            for name in {code["source"], code["target"]} - piles.keys():
                piles[name] = _suit_of_new_foundation(name, code, piles, board)
            count = int(code["count"] or 1) if "count" in code else None
            _move(piles[code["source"]], piles[code["target"]], count, code.get("card"), board)
        elif code.get("flip"):  # cards turn up by themselves here, so it only confirms the move before it
            if card_turned_up(board) is None or board.history[-1].source != piles[code["flip"]]:
                raise IllegalMoveError(f"the move before it left no card of {piles[code['flip']]} to turn up")
        elif code.get("draws") is not None:
            count = int(code["draws"] or 1)
            for _ in range(_draws_for(count, board) if self.program == "KSolve" else count):
                board.push(DRAW)
        elif code.get("recycle") or not board.stock:
            board.push(RECYCLE)
            if self.program == "MinimalKlondike":
                board.push(DRAW)
        else:
            board.push(DRAW)


_LETTERS = Dialect("lonelybot", _LETTER_CODE, "@ and AI", "A D C B E F G H I J K L")
_ARROWS = Dialect("lonelybot", _ARROW_CODE, "= and 8♥:1▸4", "D ♣ ♦ ♥ ♠ 1 2 3 4 5 6 7")
DIALECTS = (
    Dialect("Klondike-Solver", _NUMBER_CODE, "DR2, W3 and 43-2", "W C D H S 1 2 3 4 5 6 7"),
    Dialect("KSolve", _NUMBER_CODE, "DR3, W3 and 43-2", "W C D H S 1 2 3 4 5 6 7"),
    Dialect("MinimalKlondike", _LETTER_CODE, "@ and AI", "A B C E D F G H I J K L"),
    _LETTERS,
    _ARROWS,
    Dialect("sigoden", _COLON_CODE, "3D, R, W:F1 and T5:T7@2", "W - - - - T1 T2 T3 T4 T5 T6 T7"),
)


def looks_like_codes(text: str) -> bool:
    """Whether a line is plainly move codes. A lone ``64`` or ``AH`` is not: it could be a title or a card."""
    words = _words_of(text)
    if all(map(_NUMBER_CODE.fullmatch, words)):
        return len(words) > 1 or any(re.match("DR|NEW$", word) for word in words)
    # A long line with a slip in it is codes too, so that the slip is what gets named.
    codes = [word for word in words if _NUMBER_CODE.fullmatch(word) or re.fullmatch("@*[A-L]{2}", word)]
    if len(codes) >= max(4, len(words) / 3) and any(re.match("DR|F[1-7]|@", code) for code in codes):
        return True
    unmistakable = sum(
        bool(_ARROW_CODE.fullmatch(word) or (":" in word and _COLON_CODE.fullmatch(word))) for word in words
    )
    if unmistakable > len(words) / 2 or (unmistakable and re.search("▸|:[TF][1-7]", text.upper())):
        return True
    if "@" in text:
        return bool(re.fullmatch("[A-L@]+", "".join(words)))
    are_capitals = words == _LABEL.sub("", text).split()
    is_spaced = len(words) > 1 and are_capitals and all(map(_LETTER_CODE.fullmatch, words))
    return is_spaced or bool(_OUTLINE.fullmatch(text))


def without_repeats(lines: list[Line]) -> list[Line]:
    """lonelybot prints a solution three times: in outline, with arrows, and in letters. Keep the second."""
    arrows = [line for line in lines if re.search("▸|^[= ]+$", line.text)]
    rest = sorted(line for line in set(lines) - set(arrows) if not _OUTLINE.fullmatch(line.text))
    if not any("▸" in line.text for line in arrows):
        if lines and _OUTLINE.fullmatch(lines[0].text):
            raise UnreadableError(
                f"line {lines[0].number}: lonelybot's outline names no piles; give its next line"
            )
        return lines
    in_letters = str.maketrans(f"={_ARROWS.piles}", f"@{_LETTERS.piles}", "▸")
    repeat = [word[-3:].translate(in_letters) for word, _ in _ARROWS.words(arrows)]
    return arrows if repeat == [word for word, _ in _LETTERS.words(rest)] else sorted(arrows + rest)


def _words_of(text: str) -> list[str]:
    return re.findall(r'[^\s,;"]+', _LABEL.sub("", text).upper())


def _draws_for(cards: int, board: Board) -> int:
    draw = board.rules.draw
    if cards > len(board.stock) or (cards % draw and cards != len(board.stock)):
        raise IllegalMoveError(f"draws of {draw} cannot take {cards} of the stock's {len(board.stock)} cards")
    return -(-cards // draw)


def _suit_of_new_foundation(name: str, code: dict[str, str], piles: dict[str, str], board: Board) -> str:
    """The suit, of those still without a number, whose card this code moves."""
    if name == code["target"]:
        cards = _movable_cards(piles[code["source"]], board)[-1:]
    else:
        way = (FOUNDATION, piles[code["target"]])
        cards = [move.card for move in board.legal_moves() if move.card and (move.source, move.target) == way]
    cards = [card for card in cards if card.suit not in piles.values()]
    if not cards:
        raise IllegalMoveError(f"{name} is the foundation of no card that fits")
    return _the_only(cards).suit


def _the_only(cards: list[Card]) -> Card:
    if len(cards) > 1:
        raise UnreadableError(f"it could move {cards[0]} or {cards[1]}; type the moves, to name the card")
    return cards[0]


def _move(source: str, target: str, count: int | None, named: str | None, board: Board) -> None:
    """Move ``count`` cards from pile to pile, or the ``named`` card, or else the run that fits."""
    cards = _movable_cards(source, board)
    pile = FOUNDATION if target in SUIT_NAMES else target
    if named:
        card = Card.parse(named)
        if card not in cards:
            raise IllegalMoveError(f"that pile has {' '.join(map(str, cards))} to move, not {card}")
    elif count is None and pile != FOUNDATION:
        legal = board.legal_moves()
        card = _the_only([card for card in cards if board.move_of(card, pile) in legal] or cards[-1:])
    elif count is None or 1 <= count <= len(cards):
        card = cards[-(count or 1)]
    else:
        raise IllegalMoveError(f"that pile has {len(cards)} to move, not {count}")
    if pile == FOUNDATION and card.suit != target:
        raise IllegalMoveError(f"{card} cannot go to the foundation of {SUIT_NAMES[target]}")
    board.push(board.move_of(card, pile))


def _movable_cards(pile: str, board: Board) -> list[Card]:
    """The cards that may leave a pile, its top card last."""
    if pile == WASTE:
        name, cards = f"the {WASTE}", board.waste[-1:]
    elif pile in SUIT_NAMES:
        height = board.foundations[pile]
        name, cards = f"the foundation of {SUIT_NAMES[pile]}", [Card(height, pile)] if height else []
    else:
        name, cards = pile, board.face_up(COLUMNS.index(pile))
    if not cards:
        raise IllegalMoveError(f"{name} is empty")
    return cards
