"""The weights of ``traits_of``, in sixteenths of a move. experiments/fit_shortener.py fits them."""

from klondike.model.rules import Rules

_DRAW_ONE = (-2, -3, 0, 8, -7, 10, 0, 1, 17, -5, -10, -10, -2, -3, 1, 8, -3, -3, 0, 3)
_OTHER_DRAWS = (-6, -10, 1, 2, -11, 10, 0, 3, 15, -4, -15, -12, 0, -5, 2, 5, -3, -4, 0, 2)


def weights_for(rules: Rules) -> tuple[int, ...]:
    return _DRAW_ONE if rules.draw == 1 else _OTHER_DRAWS
