"""Sets an argument in a few lines, with a step to a line as far as there is room."""

import functools
import itertools
import re

MAX_LINES = 12
WIDTH = 80
_LINE = re.compile(rf"\S.{{0,{WIDTH - 1}}}(?= |$)")
_CARD = re.compile(r"[2-9TJQKA][CDHS]")

Parts = list[list[str]]  # the sentences of the opening, and then of each case


def line_count(paragraphs: list[str]) -> int:
    return sum(map(_lines, paragraphs))


@functools.lru_cache
def _lines(paragraph: str) -> int:
    return 1 if len(paragraph) <= WIDTH else len(_LINE.findall(paragraph))


def least_lines(parts: Parts) -> int:
    return line_count([" ".join(map(" ".join, parts))])


def laid_out(parts: Parts, max_lines: int) -> list[str]:
    """A paragraph for each sentence that names a card. If those are too many, short neighbours are joined."""
    paragraphs, cases = list[str](), tuple(part[0] for part in parts)
    for part in parts:
        paragraphs.append(part[0])
        for sentence in part[1:]:
            paragraphs[-1:] = (
                [paragraphs[-1], sentence] if _CARD.search(sentence) else [f"{paragraphs[-1]} {sentence}"]
            )

    @functools.cache
    def harm(pair: tuple[str, str]) -> tuple[bool, bool, int]:
        joined = " ".join(pair)
        return pair[1].startswith(cases), _lines(joined) == line_count([*pair]), len(joined)

    while len(paragraphs) > 1 and line_count(paragraphs) > max_lines:
        harms = [*map(harm, itertools.pairwise(paragraphs))]
        index = harms.index(min(harms))
        paragraphs[index : index + 2] = [" ".join(paragraphs[index : index + 2])]
    return paragraphs
