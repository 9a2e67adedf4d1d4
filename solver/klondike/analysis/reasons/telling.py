"""Puts a reason's text together: the whole argument if it is short, and else how it opens."""

import functools
from typing import NamedTuple

from klondike.analysis.budget import Budget
from klondike.analysis.certificates.writing import is_accepted
from klondike.analysis.reasons.argument import tell
from klondike.analysis.reasons.chain import Chains, Detail
from klondike.analysis.reasons.findings import EngineFindings, Wait
from klondike.analysis.reasons.knots import knot_of
from klondike.analysis.reasons.layout import MAX_LINES, laid_out, line_count
from klondike.analysis.reasons.naming import LEGEND, CardNames
from klondike.analysis.reasons.obstacles import Standstill, WatchedStart
from klondike.analysis.reasons.short_proof import short_proofs
from klondike.model.board import Board
from klondike.proof.certificate import check_claims
from klondike.proof.claims import set_of
from klondike.text import listed

_TOO_LONG = "The whole proof is too long to tell here."
_OPENING_LINES = 9
_CUT_SHORT = "The limits left no room for a proof in words."
_HOW_TO_GET_IT = "To get it, run klondike solve with --certificate FILE."


class Told(NamedTuple):
    text: str
    is_whole: bool
    knot: tuple[Wait, ...]
    heights: list[int]  # as in the findings, with what the proof adds


def put_in_words(board: Board, findings: EngineFindings, budget: Budget, offer_certificate: bool) -> Told:
    start, unseen = WatchedStart(board), set_of(board.unknown)
    fixed = sum(sum(pile[:height]) for pile, height in zip(start.piles, findings.heights, strict=True))
    kinder = [f"As the cards lie, it could be won {words}." for words, _ in findings.kinder_rules]
    room = MAX_LINES - line_count(kinder)
    argument, root, knot = None, None, tuple[Wait, ...]()
    for lines in short_proofs(start, budget, unseen, findings.stock_part != "any_stock_order"):
        if not is_accepted(functools.partial(check_claims, start, lines)):
            continue
        assert not any(unseen & ~line.claim.floating for line in lines)
        proof = start.standstills(lines)
        root = root or proof[1]
        fixed, knot = fixed | start.fixed_cards(proof), knot or knot_of(start, proof[1], unseen)
        if argument := tell(board, start, proof, unseen, room):
            break

    remarks = [findings.about_the_stock] if findings.about_the_stock and not knot else []
    if argument:
        paragraphs = laid_out(argument, room)
        remarks = remarks if line_count(paragraphs + remarks) <= room else []
    else:
        why = _CUT_SHORT if budget.reached_limit() else _TOO_LONG
        ending = [findings.summary or why, *([_HOW_TO_GET_IT] if offer_certificate else [])]
        room = min(_OPENING_LINES, room - line_count(ending + remarks))
        paragraphs = _opening(CardNames(board, start, unseen), start, fixed, root, room) + ending
    heights = [(sum(pile) & fixed).bit_count() for pile in start.piles]
    return Told("\n".join(paragraphs + remarks + kinder), bool(argument), knot, heights)


def _opening(
    names: CardNames, start: WatchedStart, fixed: int, root: Standstill | None, room: int
) -> list[str]:
    """The cards that never move, and what one of them waits for: in a long proof's ``root``, or else now."""
    if not (tops := start.tops(fixed)):
        return []
    if not (root and (card := start.plainest(tops & root.claim.piles, root.claim.piles))):
        root = start.as_it_stands(card := start.plainest(start.without_a_parent(tops) or tops, fixed))
    names.located = tops & ~(card & root.buried)
    cards = listed(f"{names.placed(top, root)} in {names.place(top)}" for top in start.by_column(tops))
    thesis = f"However the game is played, {cards} can never move."
    chain = Chains(start, names, Detail.FULL).facts_from(card, root, fixed)
    while chain and line_count([f"{thesis} {LEGEND}", *chain]) > room:
        chain.pop()
    return [f"{thesis} {LEGEND}" if "<" in "".join([thesis, *chain]) else thesis, *chain]
