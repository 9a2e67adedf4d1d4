"""Text from outside, made plain to parse and safe to show; and plurals, lists and full stops."""

import re
from collections.abc import Iterable

# Zero-width marks, the selectors that follow emoji suits, DOS's end-of-file mark, and terminal colours.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff\x1a]|\x1b\\[[0-9;]{0,40}m")
_LINE_END = re.compile("\r{0,2}\n|[\r\x85\u2028\u2029]")
_PLAIN_PUNCTUATION = str.maketrans("“”„‘’–—−", '"""\'\'---')
_ASCII_TO_MEND = "\r\v\f\x1a\x1b\x1c\x1d\x1e\x1f"
_WIDE_SPACE = re.compile(r"[^\S\n\t ]")
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}  # East Asian keyboards
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ADVERBS = {"once": "1 times", "twice": "2 times", "thrice": "3 times"}
_IN_DIGITS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS, 1)} | _ADVERBS


def plain(text: str) -> str:
    """``text`` with one kind of line ending, space, quote and dash, and nothing invisible."""
    text = text.replace("\r\n", "\n") if "\r\r" not in text else text
    if text.isascii() and not any(control in text for control in _ASCII_TO_MEND):
        return text  # at once, since a file may hold millions of decks
    text = _LINE_END.sub("\n", _INVISIBLE.sub("", text))
    return _WIDE_SPACE.sub(" ", text).translate(_PLAIN_PUNCTUATION | _FULL_WIDTH)


def in_digits(text: str) -> str:
    """``text`` in lower case, with its small numbers in digits."""
    return re.sub("[a-z]+", lambda word: _IN_DIGITS.get(word[0], word[0]), text.lower())


def printable(text: str) -> str:
    """``text`` with a question mark for each control character."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def quoted(text: str, longest: int = 40) -> str:
    """``text`` in quotes for a message, printable and cut short."""
    return f"'{printable(text[:longest])}{'...' if len(text) > longest else ''}'"


def sentence(text: str) -> str:
    """
    >>> sentence("there is no move to undo")
    'There is no move to undo.'
    """
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "deal"), counted(20_000, "deal"), counted(3, "pass")
    ('1 deal', '20,000 deals', '3 passes')
    """
    ending = "" if number == 1 else "es" if noun.endswith(("s", "sh", "ch")) else "s"
    return f"{number:,} {noun}{ending}"


def listed(words: Iterable[str], last_joint: str = " and ") -> str:
    """
    >>> listed(["7H", "8S", "7H", "9D"]), listed(["7H", "8S"], " or "), listed([])
    ('7H, 8S and 9D', '7H or 8S', '')
    """
    *others, last = dict.fromkeys(words) or [""]
    return ", ".join(others) + last_joint + last if others else last


def preformatted(lines: Iterable[str]) -> str:
    """HTML that shows ``lines`` as they are. The classes keep a notebook from typesetting dollar signs."""
    import html

    text = html.escape("\n".join(lines))
    return f'<pre class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap">{text}</pre>'
