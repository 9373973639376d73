import pytest
from hypothesis import given
from hypothesis import strategies as st

from searchengine.pipeline.policy import (
    InterimSchedule,
    LabelChange,
    TrainingInputs,
    training_is_due,
)

SMALL, LARGE = TrainingInputs(500), TrainingInputs(50_000)
counts = st.integers(0, 10**6)


@pytest.mark.parametrize(
    ("occasion", "before", "now", "labels", "due"),
    [
        ("if due", SMALL, SMALL, (900, 300, 1), True),
        ("if due", LARGE, LARGE, (10_000, 3000, 499), False),
        ("if due", LARGE, LARGE, (10_000, 3000, 500), True),
        ("interim", SMALL, SMALL, (900, 300, 899), False),
        ("interim", SMALL, SMALL, (900, 300, 900), True),
        ("if due", SMALL, LARGE, (900, 300, 0), False),
        ("if due", SMALL, LARGE, (0, 0, 0), True),
        ("interim", SMALL, TrainingInputs(500, 128, 372), (900, 300, 0), True),
        ("if due", TrainingInputs(500, 128, 372), TrainingInputs(500, 500), (9, 3, 0), True),
        ("if due", TrainingInputs(500, 500), TrainingInputs(510, 510), (9, 3, 0), False),
        ("never", None, SMALL, (0, 0, 5), False),
    ],
)
def test_when_training_is_due(occasion, before, now, labels, due):
    assert training_is_due(occasion, before, now, LabelChange(*labels)) is due


@given(st.sampled_from(["if due", "interim"]), counts, counts, counts, counts, counts)
def test_nothing_is_due_when_nothing_changed(occasion, pictures, read, estimated, labels, labelled):
    inputs = TrainingInputs(pictures, read, estimated)
    assert not training_is_due(occasion, inputs, inputs, LabelChange(labels, labelled, 0))


def test_interim_publishes_are_spaced_by_their_cost():
    schedule = InterimSchedule(due_at=0, spacing=5)
    schedule.record(started=10, ended=12, done=100)
    assert not schedule.is_due(now=21, done=500)
    assert schedule.is_due(now=22, done=101) and schedule.is_due(now=13, done=501)
