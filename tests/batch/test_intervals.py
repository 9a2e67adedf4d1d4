import numpy as np
import pytest

from klondike.batch.results.intervals import (
    deals_for_precision,
    joint_counts,
    mean_interval,
    paired_difference,
)
from klondike.model.rates import rate_interval
from klondike.model.verdict import LOST, UNDECIDED, WON


@pytest.mark.parametrize(
    ("won", "deals", "expected"), [(15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611)), (29, 29, (0.8830, 1))]
)
def test_wilson_intervals(won, deals, expected):
    assert rate_interval(won, 0, deals) == pytest.approx(expected, abs=5e-5)


def test_unknown_deals_give_the_published_interval():
    low, high = rate_interval(904_226, 1_145, 1_000_000)  # Blake and Gent's draw 1: 90.480 ± 0.116
    assert (50 * (low + high), 50 * (high - low)) == pytest.approx((90.480, 0.116), abs=0.002)


@pytest.mark.parametrize("points", [0.1, 1, 5])
def test_precision_holds_at_the_worst_rate_with_no_deal_to_spare(points):
    def half_width(deals):
        low, high = rate_interval(deals / 2, 0, deals)
        return 50 * (high - low)

    deals = deals_for_precision(points)
    assert half_width(deals) <= points < half_width(deals - 1)


def test_the_paired_interval_of_a_published_example():
    table = np.array([[12, 4, 0], [26, 6, 0], [0, 0, 0]])  # from the manual of R's statpsych
    assert paired_difference(table)[1] == pytest.approx((0.2548067, 0.6251933))


@pytest.mark.parametrize(("first_only", "second_only"), [(0.004, 0), (0.1, 0.1), (0.3, 0.05)])
def test_the_paired_interval_covers_the_truth(first_only, second_only):
    rest = (1 - first_only - second_only) / 2
    shares = np.zeros((3, 3))
    shares[WON, LOST], shares[LOST, WON] = first_only, second_only
    shares[WON, WON] = shares[LOST, LOST] = rest
    tables = np.random.default_rng(1).multinomial(2000, shares.ravel(), size=2000).reshape(-1, 3, 3)
    intervals = [paired_difference(table)[1] for table in tables]
    assert 0.935 < np.mean([low <= first_only - second_only <= high for low, high in intervals]) < 0.985


def test_the_paired_interval_allows_for_any_outcome_of_unknown_deals():
    first, second = np.random.default_rng(2).choice(3, size=(2, 500), p=[0.3, 0.6, 0.1]).astype(np.int8)
    low, high = paired_difference(joint_counts(first, second))[1]

    def settled(ours, theirs):
        table = joint_counts(
            np.where(first == UNDECIDED, ours, first), np.where(second == UNDECIDED, theirs, second)
        )
        return paired_difference(table)[1]

    assert (low, high) == (settled(LOST, WON)[0], settled(WON, LOST)[1])


@pytest.mark.parametrize("share_won", [0.1, 0.5, 0.8])
def test_the_interval_of_a_mean_covers_the_truth(share_won):
    """Cards home are a hump of small numbers and a spike at 52."""
    values, chances = np.arange(53), np.zeros(53)
    chances[:20], chances[52] = (1 - share_won) / 20, share_won
    samples = np.random.default_rng(1).multinomial(500, chances, size=2000)
    intervals = [mean_interval(values, counts, counts) for counts in samples]
    assert 0.935 < np.mean([low < values @ chances < high for low, high in intervals]) < 0.965


def test_the_interval_of_a_mean_has_width_when_all_deals_are_alike():
    counts = np.bincount([52] * 10)
    low, high = mean_interval(np.arange(53), counts, counts)
    assert (low, high) == (pytest.approx(52 * rate_interval(10, 0, 10)[0]), 52)
