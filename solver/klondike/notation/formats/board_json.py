"""What ``Board.to_json`` writes: the arguments of ``Board``, with ``??`` for a card that is not known."""

from collections.abc import Mapping
from typing import Any

from klondike.errors import UnreadableError
from klondike.model import board_checks as checks
from klondike.model.board import JSON_FORMAT, Board
from klondike.model.board_display import UNKNOWN
from klondike.model.cards import DECK
from klondike.model.rules import Rules, fields_in_json
from klondike.notation.found import Found
from klondike.notation.json_text import other_keys
from klondike.notation.text_files import prefixing_errors
from klondike.text import printable

MARK = "board_format"
KEYS = frozenset({MARK, "deal", "rules", "columns", "face_down", "stock", "waste", "foundations", "recycles"})
_CARD_NAMED = {str(card): card for card in DECK}


def read_json(document: dict[Any, Any]) -> Found | None:
    if MARK not in document:
        return None
    with prefixing_errors(f"line {next(iter(document)).line}"):
        board = board_of(document, {})
    return Found(board, other_keys(document, KEYS - {"rules"}))


def board_of(document: Mapping[str, Any], overrides: Mapping[str, Any]) -> Board:
    """``overrides`` are fields of the rules. Keys other than ``KEYS`` are the caller's to judge."""
    if document[MARK] != JSON_FORMAT:
        raise UnreadableError(
            f"{MARK} must be the number {JSON_FORMAT}; a later klondike may read a higher one"
        )
    columns = [
        checks.as_list("a column", each) for each in checks.as_list("columns", document.get("columns"))
    ]
    names = [*columns, *(checks.as_list(key, document.get(key, [])) for key in ("stock", "waste"))]
    piles = [
        [None if name == UNKNOWN else _CARD_NAMED.get(str(name)) or checks.as_card(name) for name in pile]
        for pile in names
    ]
    foundations = checks.as_foundations(document.get("foundations"))
    given = {card for pile in piles for card in pile}
    unseen = [card for card in DECK if card not in given and card.rank > foundations[card.suit]]
    if (masks := sum(pile.count(None) for pile in piles)) and masks != len(unseen):
        raise UnreadableError(f"the board has {masks} of ??, and leaves out {len(unseen)} of the cards")
    stand_ins = iter(unseen)
    *columns, stock, waste = ([card or next(stand_ins) for card in pile] for pile in piles)
    return Board(
        columns=columns,
        face_down=checks.as_list("face_down", document.get("face_down")),
        stock=stock,
        waste=waste,
        foundations=foundations,
        recycles=document.get("recycles", 0),
        rules=Rules(**fields_in_json(document.get("rules", {})) | dict(overrides)),
        name=printable(str(document.get("deal", "custom"))),
        unknown=unseen if masks else (),
    )
