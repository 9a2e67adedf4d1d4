"""KPat's saved games: XML with a ``state`` for each step of its undo list, holding the cards that changed."""

import re
from typing import NamedTuple

from klondike.errors import UnreadableError
from klondike.model.board import Board
from klondike.model.cards import DECK, RANK_NAMES, SUIT_NAMES, Card
from klondike.model.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE, WASTE
from klondike.model.rules import Rules
from klondike.notation.found import Found, kpat_rules
from klondike.notation.layout import Layout, WrittenCard
from klondike.notation.text_files import Line, Lines, prefixing_errors
from klondike.notation.xml_text import Element, take_xml
from klondike.text import quoted

_START = re.compile(r"<(?:\?xml|!DOCTYPE|kpat-game|dealer)\b")
_CARDS = {(RANK_NAMES[card.rank - 1], SUIT_NAMES[card.suit]): card for card in DECK}
_STOCK = "stock"
_PILES = {
    "talon": _STOCK,
    "pile": WASTE,
    **{f"play{index}": name for index, name in enumerate(COLUMNS)},
    **{f"target{index}": FOUNDATION for index in range(4)},
}
_MAX_MOVES_PER_STATE = 60  # KPat sends cards home by itself, and may draw when that empties the waste


class _Place(NamedTuple):
    pile: str
    position: int
    is_face_up: bool
    line: int


def starts(lines: Lines) -> bool:
    return bool(_START.match(lines.text()))


def read(lines: Lines) -> Found:
    root = take_xml(lines)
    with prefixing_errors(f"line {root.line}"):
        rules = _rules_of(root)
    places: dict[Card, _Place] = {}
    board = None
    for state in _states_up_to_the_current(root):
        _apply(state, places)
        reached = _board_of(places, rules)
        if board is None or not _play_until(board, reached, places):
            board = reached  # the position is sure, even where the moves to it are not
    assert board
    number = root.attributes.get("deal-number", "")
    notes = [Line(root.line, f"Rules: {rules.phrase('draw')}")]
    if re.fullmatch("[0-9]{1,10}", number):
        notes.append(Line(root.line, f"Deal: kpat:{number}"))
    return Found(board, notes, kpat_rules)


def _rules_of(root: Element) -> Rules:
    if root.tag == "dealer":
        raise UnreadableError("this is KPat's legacy format; load it in KPat, and save it as .kpat")
    if root.tag != "kpat-game":
        raise UnreadableError(f"the XML is not a game of KPat: its root is {quoted(root.tag)}")
    if (game := root.attributes.get("game-type", "")) != "klondike":
        raise UnreadableError(f"this is a game of {quoted(game)}, not of Klondike")
    if (draw := root.attributes.get("game-type-options", "")) not in ("1", "3"):
        raise UnreadableError(f"game-type-options must be the draw, 1 or 3, not {quoted(draw)}")
    for name in root.attributes.keys() - {"game-type", "game-type-options", "deal-number"}:
        raise UnreadableError(f"KPat writes no {quoted(name)}, so its meaning is not known")
    return kpat_rules(draw=int(draw))


def _states_up_to_the_current(root: Element) -> list[Element]:
    """The later states are the moves to redo."""
    states = _children(root, "state")
    for count, state in enumerate(states, 1):
        if state.attributes.get("current") == "true":
            return states[:count]
    if not states:
        raise UnreadableError(f"line {root.line}: the game has no state")
    return states


def _children(element: Element, tag: str) -> list[Element]:
    for child in element.children:
        if child.tag != tag:
            raise UnreadableError(f"line {child.line}: expected <{tag}>, not {quoted(child.tag)}")
    return element.children


def _apply(state: Element, places: dict[Card, _Place]) -> None:
    for move in _children(state, "move"):
        pile, position = move.attributes.get("pile", ""), move.attributes.get("position", "")
        if pile not in _PILES or not re.fullmatch("[0-9]{1,2}", position):
            raise UnreadableError(
                f"line {move.line}: {quoted(pile)} at {quoted(position)} is no place in Klondike"
            )
        for offset, element in enumerate(_children(move, "card")):
            rank, suit, turn = (element.attributes.get(name, "") for name in ("rank", "suit", "turn"))
            if not (card := _CARDS.get((rank, suit))):
                raise UnreadableError(f"line {element.line}: {quoted(f'{rank} of {suit}')} is not a card")
            is_face_up = turn == "face-up" if turn else card in places and places[card].is_face_up
            places[card] = _Place(_PILES[pile], int(position) + offset, is_face_up, element.line)


def _board_of(places: dict[Card, _Place], rules: Rules) -> Board:
    piles: dict[str, list[WrittenCard]] = {name: [] for name in _PILES.values()}
    for card, place in sorted(places.items(), key=lambda item: item[1].position):
        piles[place.pile].append(WrittenCard(str(card), place.line, not place.is_face_up))
    columns = [piles[name] for name in COLUMNS]
    layout = Layout(columns, piles[_STOCK], piles[WASTE], piles[FOUNDATION], marks_face_down=True)
    return layout.board(rules)


def _play_until(board: Board, goal: Board, places: dict[Card, _Place]) -> bool:
    """Push the moves that lead to the next state, if they can be found."""
    for _ in range(_MAX_MOVES_PER_STATE):
        if board == goal:
            return True
        moves = board.legal_moves()
        toward_goal = [move for move in moves if move.card and places[move.card].pile == move.target]
        if not (candidates := toward_goal or [move for move in moves if move in (DRAW, RECYCLE)]):
            return False
        board.push(candidates[0])
    return False
