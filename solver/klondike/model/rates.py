"""The 95% confidence interval of a share of games won."""

import math
from statistics import NormalDist

Interval = tuple[float, float]

Z = NormalDist().inv_cdf(0.975)


def rate_interval(won: int, unknown: int, deals: int) -> Interval:
    """Wilson's interval, with unknown deals lost for its lower end and won for its upper.

    >>> [round(end, 4) for end in rate_interval(81, 0, 263)]
    [0.2553, 0.3662]
    """
    return wilson_lower_end(won, deals), 1 - wilson_lower_end(deals - won - unknown, deals)


def wilson_lower_end(successes: int, trials: int) -> float:
    if successes == 0:
        return 0.0
    spread = Z * math.sqrt(successes * (trials - successes) / trials + Z**2 / 4)
    return (successes + Z**2 / 2 - spread) / (trials + Z**2)
