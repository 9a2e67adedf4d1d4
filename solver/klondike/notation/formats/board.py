"""The ``board`` format: a deal for people to check, which also holds its rules and the passes used."""

from klondike.model.rules import Rules
from klondike.notation.labelled_piles import labelled_format

FORMAT = labelled_format("board", write=str, rules_written=tuple(Rules().to_json()))
