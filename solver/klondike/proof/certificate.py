"""A certificate: its text, and the check that it proves a position lost."""

import itertools
import math
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from klondike.errors import KlondikeError, UnreadableError
from klondike.model.board import Board
from klondike.model.moves import COLUMNS
from klondike.model.rules import Rules, SupportedRules
from klondike.proof.claims import (
    ALL_CARDS,
    CARDS,
    MAX_SUPPLIES,
    Claim,
    ClaimMove,
    Premise,
    TooManySupplies,
    cards_of,
)
from klondike.text import quoted

FORMAT = 1
MAX_CLAIMS = 1_000_000
MAX_HINTS = 500  # of one claim

SUPPORTED_RULES = SupportedRules(
    "the certificate checker",
    {
        "draw": range(1, 25),
        "passes": (None, *range(1, 8)),
        "worry_back": (True, False),
        "build": ("alternate", "any-suit", "same-suit"),
        "spaces": ("kings", "any", "none"),
    },
)

# The letters of the cards in each set of a claim: piles, stock, built, home, reserve, floating and reach.
_LETTERS = ("p", "sn", "b", "h", "r", ".", "n")
_TO_BITS = [str.maketrans({c: "01"[c in letters] for c in "psnbhr."}) for letters in _LETTERS]
_FROM_DIGITS = str.maketrans("0123459", "psbhr.n")
_CLAIM = re.compile(r"([0-9]{1,9}) ((?:[psnbhr.]{13} ){4})([0-9]|any) :((?: [0-9]{1,9})*)")
_WON = Claim(piles=0, stock=0, built=0, home=ALL_CARDS, reserve=0, floating=0, reach=0, recycles=0)


class NumberedClaim(NamedTuple):
    """A numbered claim. Its ``hints`` are the numbers of the claims that cover its moves."""

    number: int
    claim: Claim
    hints: Sequence[int]


class Certificate(NamedTuple):
    rules: Rules
    position: str
    lines: list[NumberedClaim]


class NotProvedError(KlondikeError):
    """A certificate that can be read, but does not prove the position lost."""


def check(board: Board, certificate: Certificate) -> None:
    """Return only if ``certificate`` proves that ``board`` is lost; else raise ``NotProvedError``."""
    SUPPORTED_RULES.require(board.rules)
    if certificate.rules != board.rules:
        raise NotProvedError(f"the certificate is for other rules: {certificate.rules}")
    if certificate.position.lower() != position_text(board).lower():
        raise NotProvedError("the certificate is for another position")
    check_claims(Premise(board), certificate.lines)


def check_claims(start: Premise, lines: list[NumberedClaim]) -> None:
    """A claim covers the start, every move stays among the claims, and no claim covers the won position."""
    claims = {line.number: line.claim for line in lines}
    if not any(start.covers(claim, start.claim) for claim in claims.values()):
        raise NotProvedError("no claim covers the starting position")
    for number, claim, hints in lines:
        if claim.stock & ~start.claim.stock or claim.piles & ~start.claim.piles:
            raise NotProvedError(f"claim {number} has a card in the stock or a pile that did not start there")
        if start.covers(claim, _WON):
            raise NotProvedError(f"claim {number} covers the won position")
        candidates = [claims[hint] for hint in hints if hint in claims]
        try:
            for step in start.steps(claim):
                child = start.after(claim, step)
                if not any(start.covers(candidate, child) for candidate in candidates):
                    raise NotProvedError(f"from claim {number}, the move {_in_words(step)} escapes")
        except TooManySupplies as error:
            raise NotProvedError(f"a move of claim {number} has over {MAX_SUPPLIES:,} supplies") from error


def position_text(board: Board) -> str:
    piles = [*zip(COLUMNS, board.face_down, board.columns, strict=True)]
    piles.append(("stock", len(board.waste), board.stock_order()))
    parts = [" ".join([name, str(count), *map(str, cards)]) for name, count, cards in piles]
    return " / ".join([*parts, f"recycles {'any' if board.recycles_left is None else board.recycles_left}"])


def write(certificate: Certificate) -> Iterator[str]:
    """The lines of the file."""
    yield f"klondike certificate {FORMAT}"
    yield f"rules: {certificate.rules}"
    yield f"position: {certificate.position}"
    for number, claim, hints in certificate.lines:
        # A hexadecimal digit for each card numbers its set, with 8 more if it is in reach.
        digits = sum(
            value * int(f"{cards:b}", 16) for value, cards in zip((0, 1, 2, 3, 4, 5, 8), claim, strict=False)
        )
        letters = f"{digits:052x}".translate(_FROM_DIGITS)[::-1]
        suits = (letters[first : first + 13] for first in range(0, len(CARDS), 13))
        recycles = "any" if claim.recycles == math.inf else claim.recycles
        yield " ".join(map(str, [number, *suits, recycles, ":", *hints]))


def read(text: Iterable[str]) -> Certificate:
    """Parse the lines of a file. Letter case, spacing, blank lines and ``#`` comments do not matter."""
    tidied = (" ".join(line.partition("#")[0].replace(":", " : ").lower().split()) for line in text)
    lines = ((number, line) for number, line in enumerate(tidied, 1) if line)
    title, rules, position = [*(line for _, line in itertools.islice(lines, 3)), "", "", ""][:3]
    if not title.startswith("klondike certificate "):
        raise UnreadableError(f"this is no certificate: one starts with 'klondike certificate {FORMAT}'")
    if title != f"klondike certificate {FORMAT}":
        raise UnreadableError(f"{quoted(title)} is a format that this release cannot read; it reads {FORMAT}")
    if not (rules.startswith("rules : ") and position.startswith("position : ")):
        raise UnreadableError("a certificate's second and third lines give its 'rules:' and its 'position:'")
    unread = deque(itertools.islice(lines, MAX_CLAIMS + 1))  # counting is far quicker than parsing
    if len(unread) > MAX_CLAIMS:
        raise UnreadableError(f"there are more than {MAX_CLAIMS:,} claims")
    claims = [_read_claim(*unread.popleft()) for _ in range(len(unread))]
    by_number: dict[int, NumberedClaim] = {}
    for line in claims:
        if by_number.setdefault(line.number, line) != line:
            raise UnreadableError(f"two different claims have the number {line.number}")
    return Certificate(Rules.parse(rules.partition(": ")[2]), position.partition(": ")[2], claims)


def _read_claim(line_number: int, text: str) -> NumberedClaim:
    if text.count(" ") > MAX_HINTS + 6:
        raise UnreadableError(f"line {line_number} has more than {MAX_HINTS} hints")
    if not (match := _CLAIM.fullmatch(text)):
        raise UnreadableError(f"line {line_number} is not a claim: {quoted(text)}")
    number, letters, recycles, hints = match.groups()
    highest_first = letters.replace(" ", "")[::-1]
    piles, stock, built, home, reserve, floating, reach = (
        int(highest_first.translate(t), 2) for t in _TO_BITS
    )
    left = math.inf if recycles == "any" else int(recycles)
    claim = Claim(piles, stock, built, home, reserve, floating, reach, left)
    return NumberedClaim(int(number), claim, tuple(map(int, hints.split())))


def _in_words(step: ClaimMove) -> str:
    def names(cards: int) -> str:
        return " ".join(map(str, cards_of(cards)))

    supply = f", with {names(step.supply)} brought to the tableau," if step.supply else ""
    return f"of {names(step.card)} to {'its foundation' if step.homeward else 'the tableau'}{supply}"
