from collections import namedtuple

from hypothesis import given
from hypothesis import strategies as st

from genomial.core.search.pareto import pareto_front

Point = namedtuple("Point", "size error")


@given(st.lists(st.builds(Point, st.integers(1, 9), st.integers(0, 9))))
def test_the_front_is_exactly_what_nothing_dominates(points):
    def is_beaten(point):
        return any(o != point and o.size <= point.size and o.error <= point.error for o in points)

    assert list(pareto_front(points)) == sorted({p for p in points if not is_beaten(p)})


def test_undefined_errors_are_left_out():
    points = [Point(1, float("nan")), Point(2, float("inf")), Point(3, 1.0)]
    assert pareto_front(points) == (points[2],)
