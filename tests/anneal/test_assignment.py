from hypothesis import given
from hypothesis import strategies as st

from anneal import Assignment


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 9), st.booleans())))
def test_kept_is_the_values_at_the_last_keep(moves):
    assignment, values, kept = Assignment([0] * 4), [0] * 4, [0] * 4
    for item, value, keeps in moves:
        assignment.assign(item, value)
        values[item] = value
        if keeps:
            assignment.keep()
            kept = values.copy()
        assert (list(assignment.values), assignment.kept()) == (values, kept)
