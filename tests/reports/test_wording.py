import pytest

from reports import counted, format_duration, listed


@pytest.mark.parametrize(
    ("seconds", "text"),
    [
        (0, "0s"),
        (0.95, "950ms"),
        (0.9996, "1s"),
        (41.7, "41.7s"),
        (59.97, "1m 00s"),
        (184.5, "3m 05s"),
        (185, "3m 05s"),
        (3599.6, "1h 00m"),
        (7800, "2h 10m"),
        (-90, "-1m 30s"),
    ],
)
def test_a_duration_carries_over_into_the_next_unit(seconds, text):
    assert format_duration(seconds) == text


def test_counts_agree_with_their_nouns():
    assert (counted(1, "test"), counted(1200, "person", "people")) == ("1 test", "1,200 people")


def test_a_long_list_is_cut_short():
    assert [listed("ABCD"[:n], most=3) for n in range(5)] == [
        *("", "A", "A and B", "A, B and C", "A, B and 2 more")
    ]
