"""The published figures that the studies are compared with. docs/results.md gives the sources."""

from typing import NamedTuple


class Figure(NamedTuple):
    """A 95% interval, as its middle and half its width, in per cent."""

    percent: float
    margin: float

    def __str__(self) -> str:
        return f"{self.percent:.3f} ± {self.margin:.3f}"


# By draw and worry back, on deals 1 to 1,000,000.
BLAKE_AND_GENT = {
    (1, True): Figure(90.480, 0.116),
    (2, True): Figure(88.620, 0.135),
    (3, True): Figure(81.945, 0.084),
    (4, True): Figure(69.337, 0.098),
    (5, True): Figure(53.434, 0.099),
    (6, True): Figure(35.854, 0.095),
    (7, True): Figure(23.779, 0.084),
    (1, False): Figure(90.204, 0.093),
    (2, False): Figure(88.289, 0.112),
    (3, False): Figure(81.524, 0.089),
    (4, False): Figure(68.723, 0.095),
    (5, False): Figure(52.638, 0.099),
    (6, False): Figure(34.982, 0.094),
    (7, False): Figure(22.952, 0.083),
}
BLAKE_AND_GENT_DEALS = 1_000_000
BLAKE_AND_GENT_WON_AND_UNKNOWN = {1: (904_226, 1_145), 3: (819_371, 157)}

# Won and unknown at draw 3, by building rule and empty-column rule.
BLAKE_AND_GENT_VARIANTS = {
    ("any-suit", "any"): (999_233, 4),
    ("any-suit", "kings"): (998_155, 812),
    ("any-suit", "none"): (24_068, 974_798),
    ("alternate", "any"): (949_577, 17),
    ("alternate", "kings"): BLAKE_AND_GENT_WON_AND_UNKNOWN[3],
    ("alternate", "none"): (20_757, 1_832),
    ("same-suit", "any"): (407_620, 0),
    ("same-suit", "kings"): (68_945, 0),
    ("same-suit", "none"): (1_772, 0),
}

# Won of deals 1 to 1,000,000 with none unknown, by draw and worry back. Draw 3 is from Dang et al.
EXACT_COUNTS = {
    (3, False): 815_180,
    (8, True): 122_759,
    (8, False): 117_024,
    (9, True): 76_699,
    (9, False): 72_140,
    (10, True): 42_372,
    (10, False): 39_392,
    (11, True): 20_655,
    (11, False): 19_037,
    (12, True): 8_489,
    (12, False): 7_788,
    (13, True): 5_998,
    (13, False): 5_444,
}

# Blake and Gent's Trigon, with none unknown.
TRIGON_DEALS, TRIGON_WON = 10_000_000, 1_599_605

# lonelybot at draw 3, on deals from 1, with none unknown.
LONELYBOT_DEALS, LONELYBOT_WON = 1_071_884, 878_240

# The narrowest interval at each draw.
RECORDS = {1: ("Dang et al.", Figure(90.454, 0.090)), 3: ("lonelybot", Figure(81.95, 0.03))}

NO_MOVE_AT_DRAW_3 = 0.002500186  # de Ruiter; exact
