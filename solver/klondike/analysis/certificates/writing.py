"""Writing the certificate of a loss within limits, and checking one."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from klondike.analysis.budget import Budget
from klondike.analysis.certificates.claim_search import ClaimSearch, by_the_draws
from klondike.errors import KlondikeError, UnreadableError
from klondike.model.board import Board, require_board
from klondike.notation.text_files import Source, naming_errors, read_pieces
from klondike.proof import certificate
from klondike.proof.certificate import MAX_CLAIMS, MAX_HINTS, Certificate
from klondike.proof.claims import Premise, TooManySupplies
from klondike.text import plain

MAX_CHARACTERS = 200_000_000
_QUICK_NODES = 500
_BYTES_PER_CLAIM = 1_500  # while it is written and checked


class Certified(NamedTuple):
    """The ``text`` of a certificate, or the ``limit`` that there is none for."""

    text: str | None
    limit: str | None = None


def certify(board: Board, budget: Budget) -> Certified:
    """The certificate for a ``board`` that is known to be lost. It has passed the checker."""
    certificate.SUPPORTED_RULES.require(board.rules)
    start = Premise(board)
    search = ClaimSearch(start, budget)
    proof = search.prove(start.claim, _QUICK_NODES)
    if not proof and (other := by_the_draws(start, budget)):
        proof = other.prove(start.claim, _QUICK_NODES)
        search = other if proof else search
    if not (proof := proof or search.prove(start.claim)):
        return Certified(None, search.limit or "checker")
    if proof.claims * _BYTES_PER_CLAIM > budget.limits.memory << 20:
        return Certified(None, "memory")
    lines = search.lines()
    if len(lines) > MAX_CLAIMS or any(len(line.hints) > MAX_HINTS for line in lines):
        return Certified(None, "checker")
    text = list(certificate.write(Certificate(board.rules, certificate.position_text(board), lines)))
    if not is_accepted(lambda: certificate.check(board, certificate.read(text))):
        return Certified(None, "checker")
    return Certified("\n".join(text) + "\n")


def is_accepted(check: Callable[[], None]) -> bool:
    """Run the checker on claims that the search found. It may refuse them only for its limit on supplies."""
    try:
        check()
    except KlondikeError as error:
        if isinstance(error.__cause__, TooManySupplies):
            return False
        raise RuntimeError(f"the search found a faulty proof: {error}") from error
    return True


def check_certificate(board: Board, source: str | os.PathLike[str]) -> int:
    """Check that a certificate proves ``board`` lost under its own rules, and return its number of claims.

    ``source`` is the certificate's text, or if it is a single line, the path of its file. One that does not
    prove the loss raises ``NotProvedError``, and one that cannot be read ``UnreadableError``.

    >>> import klondike
    >>> board = klondike.deal(15)
    >>> klondike.check_certificate(board, klondike.solve(board, certificate=True).certificate)
    1
    """
    require_board(board, "check_certificate")
    board.require_known("check_certificate")
    if not isinstance(source, str | os.PathLike):
        raise KlondikeError(f"a certificate is a text or a path, not {type(source).__name__}")
    if isinstance(source, str) and "\n" in source:
        _require_size(len(source))
        read = certificate.read(plain(source).split("\n"))
    else:
        with naming_errors(source):
            read = certificate.read(_lines_in(source))
    certificate.check(board, read)
    return len(read.lines)


def _require_size(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise UnreadableError(f"the certificate is over {MAX_CHARACTERS // 10**6} MB")


def _lines_in(source: Source) -> Iterator[str]:
    if os.path.isfile(source):
        _require_size(os.path.getsize(source))
    size = 0
    for piece in read_pieces(source):
        size += len(piece)
        _require_size(size)  # a pipe has no size to ask for
        yield from plain(piece).removesuffix("\n").split("\n")
