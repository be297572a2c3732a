"""Random tours, puzzles and clues, against the tours that are listed."""

import multiprocessing
import sys
from collections import Counter

import numpy
import pytest

import destrier


def test_a_seed_gives_the_same_tours_however_many_are_drawn() -> None:
    drawn = destrier.sample(6, n=5, kind="closed")
    assert (len(drawn), drawn.reason) == (5, None)
    assert all(destrier.check(tour, kind="closed") for tour in drawn)
    assert list(destrier.sample(6, n=2, kind="closed", seed=drawn.seed)) == drawn[:2]
    assert [row["squares"] for row in drawn.rows] == [str(tour) for tour in drawn]
    assert f"seed {drawn.seed}" in repr(drawn)


def test_every_tour_is_drawn_about_as_often() -> None:
    seen = Counter(destrier.sample("3x4", n=16_000, seed=1))
    assert set(seen) == set(destrier.tours("3x4"))
    assert all(850 < times < 1150 for times in seen.values())
    classes = destrier.sample("3x4", n=99, seed=1, distinct=True)
    assert set(classes) == set(destrier.tours("3x4", distinct=True))


def new_seed(_worker: int) -> int:
    return destrier.sample("3x4").seed


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_forked_processes_draw_seeds_of_their_own() -> None:
    new_seed(0)
    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        assert len(set(pool.map_async(new_seed, range(4), chunksize=1).get(60))) == 4


def test_no_tour_to_draw_is_an_answer_with_its_reason() -> None:
    for answer in (destrier.sample(5, kind="closed"), destrier.puzzle(5, kind="closed")):
        assert (bool(answer), answer.rows, answer._repr_svg_()) == (False, [], None)
        assert answer.reason == destrier.solve(5, kind="closed").reason
        assert repr(answer) == f"no such tour: {answer.reason}"


def test_a_puzzle_has_one_solution_and_a_minimal_one_needs_each_clue() -> None:
    puzzle = destrier.puzzle(5, seed=3, minimal=True)
    assert (puzzle.is_minimal, puzzle.is_uniform, puzzle.seed) == (True, True, 3)
    clues = {(row["step"], row["square"]) for row in puzzle.rows}
    missed = [(clues - set(enumerate(tour, 1)), tour) for tour in destrier.tours(5)]
    assert [tour for unmet, tour in missed if not unmet] == [puzzle.solution]
    assert {min(unmet) for unmet, _ in missed if len(unmet) == 1} == clues


def test_a_puzzle_is_clues_with_its_board_and_kind() -> None:
    puzzle = destrier.puzzle(4, piece="king", holes="b2", kind="closed", seed=1)
    solution = destrier.solve(clues=puzzle)
    assert (solution.tour, solution.is_only, solution.source) == (puzzle.solution, True, "clues")
    assert "clues" in (solution._repr_svg_() or "")
    assert puzzle.grid[2][1] == "#"
    assert destrier.count(clues=puzzle.grid, piece="king", kind="closed").total == 1
    assert destrier.count(clues=str(puzzle)).total == 1


def test_clues_may_be_given_in_many_ways() -> None:
    grid = numpy.zeros((5, 5), dtype=int)
    grid[0, 0], grid[2, 2] = 1, 25
    fitting = list(destrier.tours(5, start="a5", end="c3"))
    nested = [[step or None for step in row] for row in grid.tolist()]
    lines = [" ".join(str(step or ".") for step in row) for row in nested]
    for clues in (grid, nested, numpy.array(nested, dtype=float), lines, "\n".join(lines)):
        assert list(destrier.tours(clues=clues)) == fitting
    assert destrier.count(clues=grid).total == len(fitting)
    assert set(destrier.sample(clues=grid, n=9)) <= set(fitting)
    assert destrier.solve(clues=grid).is_only is False


def test_clues_that_cannot_hold_are_refused() -> None:
    with pytest.raises(ValueError, match="clues: 1 on a3 and 2 on b3 are too far apart"):
        destrier.solve(clues=[[1, 2, 0, 0], [0] * 4, [0] * 4])
    with pytest.raises(ValueError, match="range"):
        destrier.count("3x4..5", clues="1 . . .\n. . . .\n. . . .")


def test_a_worksheet_has_the_puzzles_of_its_seeds(tmp_path) -> None:
    keywords = {"board": 5, "piece": "king", "difficulty": "medium", "show_ends": True}
    sheet = destrier.worksheet(n=3, seed=4, **keywords)
    assert sheet.puzzles == [destrier.puzzle(seed=seed, **keywords) for seed in (4, 5, 6)]
    assert {puzzle.difficulty for puzzle in sheet.puzzles} == {"medium"}
    sheet.save(tmp_path / "sheet.html")
    assert "diagonals too" in (tmp_path / "sheet.html").read_text(encoding="utf-8")
    assert not destrier.worksheet(5, kind="closed")


def test_a_puzzle_is_hinted_and_marked() -> None:
    puzzle = destrier.puzzle(5, seed=1, difficulty="easy")
    hints = destrier.hint(clues=puzzle)
    assert hints.moves == [puzzle.solution.squares[hints.step - 1]]
    assert destrier.check(puzzle.solution, clues=puzzle)
    grid = puzzle.grid
    assert destrier.check(grid, clues=puzzle).can_finish
    row, col = puzzle.solution.pairs[hints.step - 1]
    unused = set(range(1, 26)) - {cell for cells in grid for cell in cells} - {hints.step}
    grid[row - 1][col - 1] = max(unused)
    verdict = destrier.check(grid, clues=puzzle)
    assert (verdict.passes, verdict.can_finish, verdict.wrong) == (False, False, hints.moves)
