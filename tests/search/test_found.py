"""The set operations, against the same on dictionaries."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from searchengine.search.found import Found

values = st.tuples(st.sampled_from([0, 0.25, 0.5, 1]), st.sampled_from([-2, -0.5, 0, 1, 100]))
sets = st.dictionaries(st.integers(0, 12), values)


def found(entries):
    columns = np.array([entries[row] for row in sorted(entries)], np.float32).reshape(-1, 2)
    return Found(np.array(sorted(entries), int), *columns.T.copy())


def listed(result):
    return [(row, (p, s)) for row, p, s in zip(*(part.tolist() for part in result), strict=True)]


@given(sets, sets)
def test_and_or_and_not(a, b):
    both = {row: (a[row][0] * b[row][0], a[row][1] + b[row][1]) for row in a.keys() & b.keys()}
    either = {row: max(each[row] for each in (a, b) if row in each) for row in a | b}
    assert listed(found(a).both(found(b))) == sorted(both.items())
    assert listed(found(a).either(found(b))) == sorted(either.items())
    assert listed(found(a).without(found(b).rows)) == sorted((r, a[r]) for r in a.keys() - b)


@given(sets, st.integers(0, 14))
def test_the_best_go_by_probability_then_score_then_row(entries, count):
    ranked = sorted(entries.items(), key=lambda e: (-e[1][0], -e[1][1], e[0]))
    assert listed(found(entries).best(count)) == ranked[:count]
