from itertools import pairwise

import numpy as np
import pytest

from hicdelta.contacts.pooling import pooled
from hicdelta.domains.consensus import Pool, consensus_tads, matched_tads
from hicdelta.domains.subtypes import row_subtypes

SITES = list(pairwise(range(0, 361, 24)))
SAME = [site for index, site in enumerate(SITES) if index not in (1, 3, 5, 7, 9, 11)]
REFERENCE = [*SAME, (24, 48), (72, 96), (120, 132), (132, 144), (168, 192), (264, 288)]
TARGET = [*SAME, (72, 84), (84, 96), (120, 144), (168, 183), (216, 240), (264, 288, 4)]
CHANGES = {
    (24, 48): "loss",
    (72, 96): "split",
    (120, 144): "merge",
    (168, 192): "zoom",
    (216, 240): "gain",
    (264, 288): "strength-change",
}


def as_set(spans):
    return set(map(tuple, spans.tolist()))


@pytest.fixture(scope="module")
def maps(draw):
    return [draw(360, REFERENCE), draw(360, TARGET, depth=150, seed=1)]


def test_the_set_holds_the_whole_span_of_every_change(maps):
    assert as_set(consensus_tads(Pool(pooled(maps, True)), 2)) >= {*SAME, *CHANGES}


def test_matched_lists_name_each_change_in_either_order(maps):
    pool = pooled(maps, True)
    lists = matched_tads(Pool(pool), maps.copy)
    assert [as_set(each) for each in lists] == [{tad[:2] for tad in each} for each in (REFERENCE, TARGET)]
    assert [as_set(each) for each in matched_tads(Pool(pool), maps[::-1].copy)] == [
        as_set(each) for each in lists[::-1]
    ]
    rows, *lists = (spans * 25_000 for spans in (np.array(list(CHANGES)), *lists))
    assert row_subtypes(rows, *lists) == list(CHANGES.values())


def test_a_shallow_map_does_not_lose_what_it_cannot_show(draw):
    maps = [draw(360, SITES), draw(360, SITES, depth=5, seed=1)]
    assert [as_set(each) for each in matched_tads(Pool(pooled(maps, True)), maps.copy)] == [set(SITES)] * 2


def test_a_map_without_tads_has_lost_them_all(draw):
    maps = [draw(360, SITES), draw(360, seed=1)]
    assert [as_set(each) for each in matched_tads(Pool(pooled(maps, True)), maps.copy)] == [set(SITES), set()]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n", [1, 4, 60])
def test_an_empty_map_changes_nothing(draw, n):
    maps = [draw(n, SITES), draw(n, depth=0)]
    first, second = matched_tads(Pool(pooled(maps, True)), maps.copy)
    assert as_set(first) == as_set(second)
