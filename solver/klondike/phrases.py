"""Plurals and full stops, for messages."""


def sentence(text: str) -> str:
    """
    >>> sentence("there is no move to undo")
    'There is no move to undo.'
    """
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
