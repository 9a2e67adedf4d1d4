"""Puts a reason's text together: the whole argument if it is short, and else what is known without it."""

import functools
from typing import NamedTuple

from klondike.analysis.budget import Budget
from klondike.analysis.certificates.writing import is_accepted
from klondike.analysis.reasons.argument import MAX_LINES, line_count, tell
from klondike.analysis.reasons.findings import EngineFindings, Wait
from klondike.analysis.reasons.knots import knot_of
from klondike.analysis.reasons.naming import LEGEND, CardNames, listed
from klondike.analysis.reasons.obstacles import WatchedStart
from klondike.analysis.reasons.short_proof import short_proofs
from klondike.model.board import Board
from klondike.proof.certificate import check_claims
from klondike.proof.claims import set_of

_TOO_LONG = "The proof is too long to tell here."
_CUT_SHORT = "The limits left no room for a proof in words."
_HOW_TO_GET_IT = "To get it, run klondike solve with --certificate FILE."


class Told(NamedTuple):
    text: str
    is_whole: bool
    knot: tuple[Wait, ...]
    heights: list[int]  # as in the findings, with what the proof adds


def put_in_words(board: Board, findings: EngineFindings, budget: Budget) -> Told:
    start, unseen = WatchedStart(board), set_of(board.unknown)
    fixed = sum(sum(pile[:height]) for pile, height in zip(start.piles, findings.heights, strict=True))
    kinder = [f"As the cards lie, it could be won {words}." for words, _ in findings.kinder_rules]
    argument, knot = None, tuple[Wait, ...]()
    for lines in short_proofs(start, budget, unseen):
        if not is_accepted(functools.partial(check_claims, start, lines)):
            continue
        assert not any(unseen & ~line.claim.floating for line in lines)
        proof = start.standstills(lines)
        fixed, knot = fixed | start.fixed_cards(proof), knot or knot_of(start, proof[1], unseen)
        if argument := tell(board, start, proof, unseen, MAX_LINES - line_count(kinder)):
            break

    if not (paragraphs := argument):
        names = CardNames(board, start, unseen)
        paragraphs = _never_moving(names, start.by_column(start.tops(fixed)))
        why = _CUT_SHORT if budget.reached_limit() else _TOO_LONG
        paragraphs.append(findings.summary or f"{why} {_HOW_TO_GET_IT}")
    fuller = [*paragraphs, findings.about_the_stock]
    if findings.about_the_stock and not knot and line_count(fuller + kinder) <= MAX_LINES:
        paragraphs = fuller
    heights = [(sum(pile) & fixed).bit_count() for pile in start.piles]
    return Told("\n".join(paragraphs + kinder), bool(argument), knot, heights)


def _never_moving(names: CardNames, tops: list[int]) -> list[str]:
    if not tops:
        return []
    cards = listed(f"{names.name(top)} in {names.place(top)}" for top in tops)
    sentence = f"However the game is played, {cards} can never move."
    return [f"{sentence} {LEGEND}" if "<" in cards else sentence]
