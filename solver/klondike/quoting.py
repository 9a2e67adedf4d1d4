"""Makes text from outside safe to show in a terminal."""


def printable(text: str) -> str:
    """``text`` with a question mark for each control character."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def quoted(text: str, longest: int = 40) -> str:
    """``text`` in quotes for a message, printable and cut short."""
    return f"'{printable(text[:longest])}{'...' if len(text) > longest else ''}'"
