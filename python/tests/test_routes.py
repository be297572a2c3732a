"""Tours, solutions, hints and verdicts, against a move rule of the tests' own."""

from itertools import pairwise
from xml.etree import ElementTree

import numpy
import pytest

import destrier


def is_knights_tour(pairs: list[tuple[int, int]], rows: int, cols: int) -> bool:
    board = [(row, col) for row in range(1, rows + 1) for col in range(1, cols + 1)]
    moves = (abs((a - c) * (b - d)) == 2 for (a, b), (c, d) in pairwise(pairs))
    return sorted(pairs) == board and all(moves)


def test_every_tour_comes_once_and_in_order() -> None:
    paths = [tour.pairs for tour in destrier.tours("5x6")]
    assert len(paths) == 37_568
    assert all(one < other for one, other in pairwise(paths))
    assert all(is_knights_tour(path, 5, 6) for path in paths[::50])


def test_tours_take_the_filters() -> None:
    assert len(list(destrier.tours("3x4", distinct=True))) == 3
    assert len(list(destrier.tours("8x8", limit=5))) == 5
    assert list(destrier.tours("4x4")) == []
    closed = list(destrier.tours("5x6", played="a1 b3", kind="closed"))
    assert [(tour.is_closed, tour.squares[:2]) for tour in closed] == [(True, ["a1", "b3"])] * 8


def test_a_route_gives_names_pairs_and_a_grid() -> None:
    route = destrier.Route("3x4 d3", "a3 c2 a1")
    assert route.squares == list(route) == ["a3", "c2", "a1"]
    assert route.pairs == [(1, 1), (2, 3), (3, 1)]
    assert route.grid == [[1, None, None, None], [None, None, 2, None], [3, None, None, None]]
    assert route.rows[1] == {"step": 2, "square": "c2", "row": 2, "col": 3}
    assert (len(route), route.start, route.end, route.is_tour) == (3, "a3", "a1", False)
    assert repr(route) == "<3 of the 11 squares of 3x4 with 1 hole, from a3 to a1>"
    assert {route, destrier.Route(route.board, str(route))} == {route}
    assert route != destrier.Route("3x4", str(route))


def test_a_solution_is_a_tour_as_asked() -> None:
    solution = destrier.solve((20, 30), start="e4", kind="closed")
    assert solution
    assert destrier.check(solution, kind="closed")
    assert solution.tour
    assert is_knights_tour(solution.tour.pairs, 20, 30)
    assert (solution.tour.start, solution.tour.is_closed, solution.reason) == ("e4", True, None)


def test_no_tour_is_an_answer_with_its_reason() -> None:
    solution = destrier.solve("4x4")
    assert not solution
    assert (solution.tour, solution.source, len(solution.rows)) == (None, "longest", 15)
    assert f"no such tour: {solution.reason}" in repr(solution)
    large = destrier.solve("9x9", kind="closed")
    assert (large.route, large.rows, large._repr_svg_()) == (None, [], None)
    assert large.reason


def test_the_bare_rule_may_get_stuck() -> None:
    stuck = destrier.solve(5, start="c5", rule_only=True)
    assert (bool(stuck), stuck.source) == (False, "rule")
    assert repr(stuck).startswith("the rule stops on")
    assert destrier.solve(5, start="c5").source == "repair"


def test_hints_count_the_tours_after_each_move() -> None:
    hints = destrier.hint("5x5", played="a1 b3")
    for row in hints.rows:
        assert row["tours"] == destrier.count(5, played=["a1", "b3", row["square"]]).total
    assert hints.moves == [row["square"] for row in hints.rows if row["tours"]]
    assert (bool(hints), hints.fatal) == (True, None)


def test_hints_name_the_fatal_move() -> None:
    hints = destrier.hint("3x4", played="a3 c2 a1 b3 c1")
    assert (hints.can_finish, hints.fatal, hints.instead) == (False, "c1", "d2")
    assert destrier.hint("5x5", played="b1").fatal == "b1"


def test_a_tour_passes_in_every_shape() -> None:
    tour = next(destrier.tours("5x6"))
    grid, pairs = numpy.array(tour.grid), numpy.array(tour.pairs)
    shapes = [str(tour), tour.squares, tour.pairs, tour.grid, tour.render("grid"), tour.rows]
    for shape in [tour, *shapes, grid, grid - 1, grid.astype(float), pairs, pairs - 1]:
        verdict = destrier.check(shape)  # type: ignore[arg-type]
        assert (verdict.passes, verdict.route) == (True, tour), shape


def test_a_route_is_checked_on_its_own_board() -> None:
    tour = destrier.solve(4, piece="king", wrap="both", holes="b2").tour
    assert tour
    assert destrier.check(tour)
    assert destrier.check(tour.grid, tour.board)
    array = numpy.array(tour.grid, dtype=float)
    assert destrier.check(array, piece="king", wrap="both", hole_char=" ")
    assert not destrier.check(array, piece="king", wrap="both")
    assert not destrier.check(tour.squares)


def test_a_verdict_names_the_first_fault_or_the_filter_missed() -> None:
    verdict = destrier.check(["a1", "b3", "b4"], 5)
    assert repr(verdict) == "not a tour: b3 (square 2) to b4 is no knight move"
    assert [row["square"] for row in verdict.rows] == ["a1", "b3"]
    verdict = destrier.check(next(destrier.tours("3x4")), start=(3, 1), kind="closed")
    assert (verdict.is_tour, verdict.passes) == (True, False)
    assert "start on a1 and be closed" in str(verdict)


def test_what_has_a_picture_draws_itself() -> None:
    drawn = [
        destrier.count(5),
        destrier.count("3x4..9"),
        destrier.compare(5),
        destrier.solve(8),
        destrier.sample(5),
        destrier.puzzle(5),
        destrier.check("a1 b3 b4"),
    ]
    for answer in drawn:
        assert ElementTree.fromstring(answer._repr_svg_() or "").tag.endswith("svg")
        assert "\x1b" not in repr(answer)
    assert destrier.count(5, by="board")._repr_svg_() is None
    assert destrier.hint(played="a1")._repr_svg_() is None


def test_a_large_answer_does_not_flood_a_notebook() -> None:
    solution, counts = destrier.solve(120), destrier.count("3x4..200")
    assert (solution._repr_svg_(), repr(solution).count("\n")) == (None, 0)
    assert solution.render("svg").startswith("<svg")
    assert repr(counts).count("\n") < 80 < str(counts).count("\n")
    with pytest.raises(ValueError, match="'png' is none of 'table', 'csv'"):
        counts.render("png")


def test_a_replay_is_a_page_in_a_frame():
    solution = destrier.solve(5)
    frame = ElementTree.fromstring(destrier.page(solution)._repr_html_())
    assert frame.attrib["srcdoc"].split() == solution.render("html").split()
    assert destrier.page(destrier.compare(5, format="html")).text.startswith("<!")


def test_a_file_holds_what_its_name_says(tmp_path):
    counts = destrier.count(5)
    counts.save(tmp_path / "counts.csv")
    with pytest.raises(ValueError, match="no png format"):
        counts.save(tmp_path / "counts.png")
    assert [file.read_text() for file in tmp_path.iterdir()] == [counts.render("csv")]
