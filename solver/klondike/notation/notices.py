"""Tells the user what a reader passed over or assumed, without flooding the terminal."""

import logging

from klondike.rules import Rules

MAX_NOTICES = 20


class Notices:
    """The notices about one file. Each is given once, on the ``klondike`` logger."""

    def __init__(self) -> None:
        self._given: set[str] = set()

    def give(self, *messages: str) -> None:
        for message in messages:
            if message not in self._given and len(self._given) <= MAX_NOTICES:
                self._given.add(message)
                is_last = len(self._given) > MAX_NOTICES
                logging.getLogger("klondike").info(
                    "Further notices about this file are left out." if is_last else message
                )


def assumed_draw(program: str) -> str:
    """The notice for input that does not hold its draw, from a program that draws one card by default."""
    return (
        f"No draw is stated, so draw {Rules().draw} is assumed. Draw 1 is the default of {program}: "
        "give --draw 1 for that."
    )
