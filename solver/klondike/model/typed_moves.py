"""One move in words, as people type it and as solutions show it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from klondike.errors import UnreadableError
from klondike.model.cards import CARD_PATTERN, Card, with_short_names
from klondike.model.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE, WASTE, Move
from klondike.text import in_digits, plain, quoted

MAX_MOVE_LENGTH = 200  # characters, remarks included
JSON_KEYS = ("move", "card", "from", "to")
PILE_NAMES = {
    **{name: name for name in COLUMNS},
    **{name[1]: name for name in COLUMNS},
    **dict.fromkeys(["f", "f1", "f2", "f3", "f4", FOUNDATION, "foundations"], FOUNDATION),
    **dict.fromkeys(["w", WASTE], WASTE),
}


_STEP_NUMBER = re.compile(rf"([0-9]{{1,6}})(?:[.):]\s*|([\s,;]+)(?=[a-z]{{4}}|{CARD_PATTERN}))", re.I)
_REMARK = re.compile(r"\(([^()]*)\)")
_SEPARATOR = re.compile(r"[\s,;:>→\"'-]+")
_FILLERS = frozenset({"move", "from", "to", "on", "onto", "the"})
_CARD = re.compile(CARD_PATTERN, re.IGNORECASE | re.ASCII)
_COUNT = r"(?:[x×*] ?([0-9]{1,2})|([0-9]{1,2}) ?(?:x|×|times?|draws?))"
_DRAWS = re.compile(rf"(?:draw|d) {_COUNT}|([0-9]{{1,2}}) (?:draws|times draw)|([0-9]{{1,2}}) ?[x×] draw")
_CARDS_SEEN = re.compile(
    rf"(?:(turns? up|turned up|turning up|reveals?|flips?)|shows?|showing):?((?: {CARD_PATTERN})+)", re.I
)
_CARD_COUNT = re.compile("([0-9]{1,2}) cards?|with the (?:([0-9]{1,2}) cards|card) on it")
# What is left of a remark must not be able to count or add a move.
_MIGHT_BE_A_MOVE = re.compile(
    rf"^[0-9]+$|(?<![a-z])[x×*] ?[0-9]|[0-9] ?(?:[x×](?![a-z])|more|times|draws)"
    rf"|^(?:(?:and|then) )*(?:draw|recycle|undo)\b|\b{CARD_PATTERN} (?:to |-> )?(?:t[1-7]|f|foundation)\b"
    r"|\b(?:again|repeat\w*|double)\b|^(?:turns? up|shows)\b(?! a card$)",
    re.IGNORECASE,
)
_HOW_TO_WRITE = "write draw, recycle, or a card and where it goes, as in '7H t3' or 'AS foundation'"


class Instruction(NamedTuple):
    """A move as written, with what its remarks claim.

    It may leave out its source, and name the card to go ``onto`` for its target. ``card_count`` is how
    many cards it moves. ``turns_up`` and ``shows`` are the cards that then come into view, top card last.
    """

    move: Move
    onto: Card | None = None
    times: int = 1
    card_count: int | None = None
    turns_up: tuple[Card, ...] = ()
    shows: tuple[Card, ...] = ()

    def __str__(self) -> str:
        if self.onto:
            return f"{self.move.card} {self.onto}"
        return f"draw {self.times} times" if self.times > 1 else str(self.move)


def instruction_in(move: object) -> Instruction:
    """Read a move's text, or its JSON, which is the inverse of ``Move.to_json``."""
    if isinstance(move, str):
        return parse_instruction(plain(move))
    if not isinstance(move, Mapping):
        raise UnreadableError(
            f"a move is a Move, a text such as '7H t3' or its JSON, not {type(move).__name__}"
        )
    for key in move.keys() - JSON_KEYS:
        raise UnreadableError(f"a move has no {quoted(str(key))}; its keys are {', '.join(JSON_KEYS)}")
    kind, card, source, target = (
        "" if move.get(key) is None else str(move[key]).strip().lower() for key in JSON_KEYS
    )
    if kind in ("draw", "recycle"):
        return Instruction(DRAW if kind == "draw" else RECYCLE)
    if kind != "card":
        raise UnreadableError(f'"move" must be draw, recycle or card, not {quoted(kind)}')
    for key, pile in (("from", source or "waste"), ("to", target)):
        if pile not in PILE_NAMES:
            raise UnreadableError(f'"{key}" must be waste, foundation or t1 to t7, not {quoted(pile)}')
    return Instruction(Move("card", Card.parse(card.upper()), PILE_NAMES.get(source), PILE_NAMES[target]))


def parse_instruction(text: str, *, in_numbered_list: bool = False) -> Instruction:
    """Read a line of plain text, which may have a step number before the move and remarks in brackets.

    ``2 draw`` is step 2 only ``in_numbered_list``; elsewhere it could be two draws, and is refused.
    """
    if len(text) > MAX_MOVE_LENGTH:
        raise UnreadableError(f"{quoted(text)} is not a move; {_HOW_TO_WRITE}")
    body = with_short_names(_REMARK.sub(" ", text)).strip().rstrip(".")
    if _DRAWS.fullmatch(" ".join(_words_of(body))) or not (step := _STEP_NUMBER.match(body)):
        instruction = _parse_words(_words_of(body), text)
    else:
        instruction = _parse_words(_words_of(body[step.end() :]), text)
        if step[2] and int(step[1]) > 1 and instruction == Instruction(DRAW) and not in_numbered_list:
            raise UnreadableError(
                f"{quoted(text)} could be step {step[1]} or {step[1]} draws; "
                f"write '{step[1]}. draw' or 'draw {step[1]} times'"
            )
    for remark in _REMARK.findall(with_short_names(text)):
        for part in re.split(rf"[,;](?! *{CARD_PATTERN} *(?:,|$))", remark):
            instruction = _with_remark(instruction, " ".join(in_digits(part).replace(",", " ").split()))
    return instruction


def _words_of(text: str) -> list[str]:
    text = re.sub(r"\b(?:t|tableau|column) ?(?=[0-9])", "t", in_digits(text))
    return [word for word in _SEPARATOR.split(text) if word and word not in _FILLERS]


def _parse_words(words: list[str], text: str) -> Instruction:
    phrase = " ".join(words)
    if phrase in ("draw", "d"):
        return Instruction(DRAW)
    if phrase == "recycle":
        return Instruction(RECYCLE)
    if (draws := _DRAWS.fullmatch(phrase)) and (times := _number_in(draws)):
        return Instruction(DRAW, times=times)
    if count := re.fullmatch("draw ([1-9][0-9]?)", phrase):
        raise UnreadableError(
            f"{quoted(text)} could count cards or draws; write 'draw' for one draw, "
            f"'draw {count[1]} times', or for the rule 'Rules: draw {count[1]}'"
        )
    if len(words) in (2, 3) and _CARD.fullmatch(words[0]) and all(word in PILE_NAMES for word in words[1:-1]):
        source = PILE_NAMES[words[1]] if len(words) == 3 else None
        move = Move("card", Card.parse(words[0]), source, PILE_NAMES.get(words[-1]))
        if move.target:
            return Instruction(move)
        if _CARD.fullmatch(words[-1]):
            return Instruction(move, onto=Card.parse(words[-1]))
        raise UnreadableError(f"{quoted(text)} is not a move: a card goes to foundation or to t1 to t7")
    raise UnreadableError(f"{quoted(text)} is not a move; {_HOW_TO_WRITE}")


def _with_remark(instruction: Instruction, remark: str) -> Instruction:
    """Add what a remark claims. One that could count or add a move, and is not understood, is refused."""
    if seen := _CARDS_SEEN.fullmatch(remark):
        cards = tuple(map(Card.parse, seen[2].split()))
        return instruction._replace(turns_up=cards) if seen[1] else instruction._replace(shows=cards)
    if counted := _CARD_COUNT.fullmatch(remark):
        return instruction._replace(card_count=int(counted[1]) if counted[1] else int(counted[2] or 1) + 1)
    if (count := re.fullmatch(_COUNT, remark)) and (times := _number_in(count)):
        if times == instruction.times or (instruction.move == DRAW and instruction.times == 1):
            return instruction._replace(times=times)
        raise UnreadableError(f"the count {quoted(remark)} cannot apply to {instruction}")
    if _MIGHT_BE_A_MOVE.search(remark):
        raise UnreadableError(
            f"the remark {quoted(remark)} might change the move {instruction}, and is not understood; "
            "write each move on its own line, as in 'draw 2 times' or '7H t3 (turns up 8C)'"
        )
    return instruction


def _number_in(match: re.Match[str]) -> int:
    return int(next(filter(None, match.groups())))
