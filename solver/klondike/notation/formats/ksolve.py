"""KSolve's printed board: a labelled line a pile, top card first, with a dash before a face-down card."""

from klondike.notation.labelled_piles import labelled_format

FORMAT = labelled_format("ksolve", draws_one="KSolve")
