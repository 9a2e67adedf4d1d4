"""Writing the certificate of a loss within limits, and checking one."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from klondike.analysis.budget import Budget
from klondike.analysis.certificates.claim_search import ClaimSearch
from klondike.errors import KlondikeError, UnreadableError
from klondike.model.board import Board, require_board
from klondike.notation.text_files import Source, naming_errors, read_pieces
from klondike.proof import certificate
from klondike.proof.certificate import MAX_CLAIMS, MAX_HINTS, Certificate
from klondike.proof.claims import TooManySupplies
from klondike.text import plain

MAX_CHARACTERS = 200_000_000
_NODES_PER_MEGABYTE = 1_000


class Certified(NamedTuple):
    """The ``text`` of a certificate, or the ``limit`` that there is none for."""

    text: str | None
    limit: str | None = None


class _Stopped(Exception):
    """Its argument names the limit."""


def certify(board: Board, budget: Budget) -> Certified:
    """The certificate for a ``board`` that is known to be lost. It has passed the checker."""
    certificate.SUPPORTED_RULES.require(board.rules)
    last_node = budget.nodes + _NODES_PER_MEGABYTE * budget.limits.memory

    def count_node() -> None:
        if limit := "memory" if budget.nodes >= last_node else budget.reached_limit():
            raise _Stopped(limit)
        budget.nodes += 1

    try:
        lines = ClaimSearch(board, count_node).run()
    except _Stopped as stopped:
        return Certified(None, stopped.args[0])
    except MemoryError:
        return Certified(None, "system_memory")
    except TooManySupplies:
        lines = None
    if lines is None or len(lines) > MAX_CLAIMS or any(len(line.hints) > MAX_HINTS for line in lines):
        return Certified(None, "checker")
    text = list(certificate.write(Certificate(board.rules, certificate.position_text(board), lines)))
    try:
        certificate.check(board, certificate.read(text))
    except KlondikeError as error:
        raise RuntimeError(f"the search wrote a faulty certificate: {error}") from error
    return Certified("\n".join(text) + "\n")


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
