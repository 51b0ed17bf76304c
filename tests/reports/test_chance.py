from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from failchain_cli.reports.chance import Rate, beyond_chance, chance_of_excess
from failchain_cli.reports.clusters import trends

rates = st.integers(1, 60).flatmap(lambda among: st.builds(Rate, st.integers(0, among), st.just(among)))


@given(rates, rates)
def test_the_chance_of_an_excess_is_the_hypergeometric_tail(one, other):
    others, group = sorted([one, other], key=lambda rate: rate.share)
    hits = group.hits + others.hits
    ways = sum(comb(group.among, got) * comb(others.among, hits - got) for got in range(group.hits, hits + 1))
    expected = ways / comb(group.among + others.among, hits) if group.share > others.share else 1
    assert chance_of_excess(group, others) == pytest.approx(expected, rel=1e-6)


def test_holm_stops_at_the_first_chance_that_is_too_large():
    assert beyond_chance({"a": 0.01, "b": 0.024, "c": 0.2}, 0.05) == {"a", "b"}
    assert beyond_chance({"a": 0.01, "b": 0.03, "c": 0.04}, 0.05) == {"a"}


@pytest.mark.parametrize(
    ("before", "now", "state"),
    [
        (Rate(80, 4000), Rate(92, 4000), "steady"),
        (Rate(80, 4000), Rate(160, 4000), "rising"),
        (Rate(160, 4000), Rate(80, 4000), "falling"),
        (Rate(80, 4000), Rate(160, 8000), "steady"),  # twice the traffic
        (Rate(80, 4000), Rate(80, 1000), "rising"),
        (Rate(1, 4000), Rate(4, 4000), "steady"),  # too few to tell
        (Rate(100_000, 10**6), Rate(103_000, 10**6), "steady"),  # certain, and too small to matter
    ],
)
def test_a_trend_allows_for_traffic_and_chance(before, now, state):
    assert trends({"cluster": (now, before)}) == {"cluster": state}
