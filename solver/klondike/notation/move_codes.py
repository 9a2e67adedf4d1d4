"""The move codes of Klondike-Solver, KSolve and MinimalKlondike, which name piles and not cards."""

import functools
import re
from collections.abc import Iterator

from klondike.board import Board
from klondike.cards import SUIT_NAMES, Card
from klondike.errors import IllegalMoveError, UnreadableError
from klondike.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE, WASTE
from klondike.notation.steps import Step, card_turned_up
from klondike.notation.text_files import Line
from klondike.quoting import quoted

# Piles have Klondike-Solver's names here: W, the suit letters of the foundations, and 1 to 7.
_PILES_BY_LETTER = dict(zip("ABCDEFGHIJKL", "WCDSH1234567", strict=True))
_NUMBER_CODE = re.compile(
    r"DR(?P<draws>[0-9]{1,2})|NEW|F(?P<flip>[1-7])"
    r"|(?![CDSH]{2})(?P<source>[1-7WCDSH])(?!(?P=source))(?P<target>[1-7CDSH])(?:-(?P<count>[0-9]{1,2}))?"
)
_LETTER_CODE = re.compile(r"@|(?![B-E]{2})([A-L])(?!\1)[B-L]")
_LABEL = re.compile("^(?:moves|solution) ?: ?", re.IGNORECASE)


def looks_like_codes(text: str) -> bool:
    """Whether a line is plainly move codes. A lone ``64`` or ``AH`` is not: it could be a title or a card."""
    words = _words_of(text)
    if all(map(_NUMBER_CODE.fullmatch, words)):
        return len(words) > 1 or any(re.match("DR|NEW$", word) for word in words)
    # A long line with a slip in it is codes too, so that the slip is what gets named.
    codes = [word for word in words if _NUMBER_CODE.fullmatch(word) or re.fullmatch("@+[A-L]{2}", word)]
    if len(codes) >= max(4, len(words) / 3) and any(re.match("DR|F|@", code) for code in codes):
        return True
    is_spaced = (
        len(words) > 1 and all(map(_LETTER_CODE.fullmatch, words)) and words == _LABEL.sub("", text).split()
    )
    return is_spaced or ("@" in text and bool(re.fullmatch("[A-L@]+", "".join(words))))


def number_steps(lines: list[Line], *, draws_count_cards: bool) -> Iterator[Step]:
    """Codes such as ``DR2 W3 43-2 F4``. ``DR2`` is two draws, but two cards for KSolve."""
    words = ((word, line.number) for line in lines for word in _words_of(line.text))
    for number, (word, line) in enumerate(words, 1):
        if not (code := _NUMBER_CODE.fullmatch(word)):
            raise UnreadableError(
                f"line {line}: {quoted(word)} is not a move code of Klondike-Solver or KSolve, "
                f"as DR2, W3 and 43-2 are"
            )
        if code["draws"]:
            play = functools.partial(_draw_cards if draws_count_cards else _draw, int(code["draws"]))
        elif code["flip"]:
            play = functools.partial(_check_flip, COLUMNS[int(code["flip"]) - 1])
        elif code["source"]:
            play = functools.partial(_move, code["source"], code["target"], int(code["count"] or 1))
        else:
            play = functools.partial(_recycle)
        yield Step(f"move {number} ({word}) on line {line}", play)


def letter_steps(lines: list[Line]) -> Iterator[Step]:
    """MinimalKlondike's codes, such as ``@@AI KL``. White space means nothing, even within a code."""
    packed = ["".join(_words_of(line.text)) for line in lines]
    text = "".join(packed)
    line_numbers = [line.number for line, letters in zip(lines, packed, strict=True) for _ in letters]
    for number, code in enumerate(re.finditer("@|..?", text), 1):
        word, line = code[0], line_numbers[code.start()]
        if not _LETTER_CODE.fullmatch(word):
            raise UnreadableError(
                f"line {line}: {quoted(word)} is not a move code of MinimalKlondike, as @ and AI are"
            )
        piles = [_PILES_BY_LETTER[letter] for letter in word if letter != "@"]
        play = functools.partial(_move, piles[0], piles[1], None) if piles else _draw_or_recycle_and_draw
        yield Step(f"move {number} ({word}) on line {line}", play)


def _words_of(text: str) -> list[str]:
    return re.findall(r'[^\s,;"]+', _LABEL.sub("", text).upper())


def _draw(times: int, board: Board) -> None:
    for _ in range(times):
        board.push(DRAW)


def _draw_cards(count: int, board: Board) -> None:
    draw = board.rules.draw
    if count > len(board.stock) or (count % draw and count != len(board.stock)):
        raise IllegalMoveError(f"draws of {draw} cannot take {count} of the stock's {len(board.stock)} cards")
    _draw(-(-count // draw), board)


def _recycle(board: Board) -> None:
    board.push(RECYCLE)


def _draw_or_recycle_and_draw(board: Board) -> None:
    if not board.stock:
        board.push(RECYCLE)
    board.push(DRAW)


def _check_flip(column: str, board: Board) -> None:
    """Cards turn up by themselves here, so a flip only confirms the move before it."""
    if card_turned_up(board) is None or board.history[-1].source != column:
        raise IllegalMoveError(f"the move before it left no card of {column} to turn up")


def _move(source: str, target: str, count: int | None, board: Board) -> None:
    """Move ``count`` cards from pile to pile; with ``None``, the run that the target takes."""
    cards = _movable_cards(source, board)
    pile = FOUNDATION if target in SUIT_NAMES else f"t{target}"
    if count is None and pile != FOUNDATION:
        legal = [move.card for move in board.legal_moves() if move.card in cards and move.target == pile]
        if len(legal) > 1:
            raise UnreadableError(
                f"it could move {legal[0]} or {legal[1]}; name the card, as in '{legal[0]} {pile}'"
            )
        card = legal[0] if legal and legal[0] else cards[-1]
    elif count is None or 1 <= count <= len(cards):
        card = cards[-(count or 1)]
    else:
        raise IllegalMoveError(f"that pile has {len(cards)} to move, not {count}")
    if pile == FOUNDATION and card.suit != target:
        raise IllegalMoveError(f"{card} cannot go to the foundation of {SUIT_NAMES[target]}")
    board.push(board.move_of(card, pile))


def _movable_cards(pile: str, board: Board) -> list[Card]:
    """The cards that may leave a pile, its top card last."""
    if pile == "W":
        name, cards = f"the {WASTE}", board.waste[-1:]
    elif pile in SUIT_NAMES:
        height = board.foundations[pile]
        name, cards = f"the foundation of {SUIT_NAMES[pile]}", [Card(height, pile)] if height else []
    else:
        name, cards = f"t{pile}", board.face_up(int(pile) - 1)
    if not cards:
        raise IllegalMoveError(f"{name} is empty")
    return cards
