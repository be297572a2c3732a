"""The ways to give a board and its squares, and the errors for bad ones."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
import pandas
import pytest

import destrier


def board_of(**keywords: Any) -> str:
    route = destrier.solve(**keywords, rule_only=True).route
    assert route
    return route.board


@pytest.mark.parametrize(
    "keywords",
    [
        {"board": "3x4", "holes": "a3,b1"},
        {"board": "3x4 a3 b1"},
        {"board": (3, 4), "holes": [(1, 1), "b1"]},
        {"board": numpy.array([3, 4]), "holes": numpy.array([[1, 1], [3, 2]])},
        {"board": [3, numpy.int8(4)], "holes": {(1, 3), (2, 1)}, "pairs": "x-y"},
        {"map": "#...\n....\n.#.."},
        {"map": [[-1, 0, 0, 0], [0, 0, 0, 0], [0, -1, 0, 0]], "hole_char": -1},
        {"map": ["#...", "....", ".#.."]},
        {"map": [list("#..."), list("...."), list(".#..")]},
        {"map": [list(" ooo"), list("oooo"), list("o oo")], "hole_char": " "},
        {"map": numpy.array([[0, 1, 1, 1], [1, 1, 1, 1], [1, 0, 1, 1]]), "hole_char": 0},
        {"map": numpy.array([[1, 0, 0, 0], [0, 0, 0, 0], [0, 1, 0, 0]]) > 0, "hole_char": True},
    ],
)
def test_a_board_may_be_given_in_many_ways(keywords: dict[str, Any]) -> None:
    assert board_of(**keywords) == "3x4 a3 b1"


def test_a_piece_is_a_name_or_leaps() -> None:
    king = board_of(board=4, piece="king", wrap="torus")
    assert king == board_of(board=4, piece=[(0, 1), (1, 1)], wrap="both") == board_of(board=king)
    assert board_of(board=4, piece=(2, 1)) == "4x4"


def test_a_file_is_read_in_any_encoding_and_its_start_holds(tmp_path: Path) -> None:
    (path := tmp_path / "map.txt").write_text("....\n....\nS...\n", encoding="utf-16")
    assert {tour.start for tour in destrier.tours(map=path)} == {"a1"}
    assert not destrier.check(next(destrier.tours(map=path, start="a3")), map=path)
    with pytest.raises(FileNotFoundError, match="missing"):
        destrier.check(tmp_path / "missing")


def test_what_a_map_leaves_unsaid_is_a_warning() -> None:
    with pytest.warns(UserWarning, match="short rows are filled up with holes") as warnings:
        destrier.count(map=["oooo", "ooox", "ooo"], hole_char="x")
    assert warnings[0].filename == __file__


@pytest.mark.parametrize(
    ("function", "keywords", "message"),
    [
        (destrier.count, {"board": "six"}, "board: write a board as ROWSxCOLS, like 6x6"),
        (destrier.count, {"board": (0, 6)}, "board: a board's sides must be from 1 to 2000"),
        (destrier.count, {"board": (-6, 6)}, "not (-6, 6)"),
        (destrier.count, {"board": 10**30}, "board: "),
        (destrier.count, {"start": "z9"}, "start: z9 is off the 6x6 board"),
        (destrier.count, {"start": (0, 0)}, "count from 1"),
        (destrier.count, {"start": (-1, 2)}, "not (-1, 2)"),
        (destrier.count, {"start": []}, "start: no square is given"),
        (destrier.count, {"start": "a1", "played": "a1"}, "start= cannot be used with played="),
        (destrier.count, {"start": "a1", "end": "a1"}, "use kind='closed' and no end="),
        (destrier.count, {"played": "a1 a2"}, "played: a1 to a2 is no knight move"),
        (destrier.count, {"kind": "round"}, "kind: 'round' is none of 'all', 'open', 'closed'"),
        (destrier.count, {"map": "..x\n..."}, "with hole_char="),
        (destrier.count, {"map": "...", "board": 3}, "map= cannot be used with board="),
        (destrier.count, {"map": [[10, 1]]}, "map: "),
        (destrier.count, {"board": "5..6", "by": "start"}, "leave out by="),
        (destrier.count, {"board": 30}, "30x30 is too wide"),
        (destrier.count, {"threads": -1}, "threads: give a whole number from 0 to 1024"),
        (destrier.count, {"memory": "lots"}, "memory: write a size like"),
        (destrier.solve, {"memory": "1M"}, "this needs at least"),
        (destrier.solve, {"time_limit": 0}, "time_limit: write a time above zero"),
        (destrier.solve, {"board": "5..6"}, "only count and compare take a range"),
        (destrier.solve, {"order": "1234"}, "order: "),
        (destrier.tours, {"board": 9}, "`solve` finds one tour"),
        (destrier.hint, {"played": ""}, "played: no square is given"),
        (destrier.check, {"tour": [[1, 2.5]]}, "tour: give whole numbers, not 2.5"),
        (destrier.check, {"tour": ""}, "tour: "),
        (destrier.check, {"tour": [object()]}, "tour: give squares or numbers"),
    ],
)
def test_bad_input_is_explained(
    function: Callable[..., object], keywords: dict[str, Any], message: str
) -> None:
    with pytest.raises(ValueError, match=re.escape(message)):
        function(**keywords)


def test_no_odd_value_of_any_keyword_raises_anything_but_a_value_error(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    loop: list[object] = []
    loop.append(loop)
    odd = [-1, 0, 10**30, 2.5, float("nan"), float("inf"), True, b"a1", {1: 2}, object(), loop]
    odd += ["", " ", "\0", "\ud800", "é", (), (1,), (1, 2, 3), [[]], [[None]], [(9, 10**9)]]
    calls: list[tuple[Callable[..., object], dict[str, object]]] = [
        (destrier.count, {}),
        (destrier.tours, {}),
        (destrier.sample, {}),
        (destrier.solve, {}),
        (destrier.puzzle, {}),
        (destrier.compare, {}),
        (destrier.hint, {"played": "a1"}),
        (destrier.check, {"tour": "a1 c2"}),
    ]
    refusals = []
    for function, needed in calls:
        # Any word would be a checkpoint's name.
        for name in function.__annotations__.keys() - {"return", "checkpoint"}:
            for value in odd:
                board = {} if name == "map" else {"board": "3x4"}
                try:
                    repr(function(**{**board, **needed, name: value}))
                except ValueError as error:
                    refusals.append(str(error))
    assert len(refusals) > 1000
    assert not [message for message in refusals if "--" in message]


class Index:
    """An integer as SymPy and Sage have them."""

    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def test_any_kind_of_integer_is_taken():
    plain = destrier.sample((5, 6), start=(1, 1), n=2, seed=3)
    odd = destrier.sample((Index(5), 6), start=(1, Index(1)), n=Index(2), seed=Index(3))
    assert odd == plain
    assert destrier.count(Index(5), threads=Index(1), time_limit=Index(60)).total == 1728


def test_a_cell_that_is_masked_or_missing_is_no_clue():
    grid = numpy.array(destrier.solve(5).tour.grid)
    masked = numpy.ma.masked_greater(grid, 3)
    blanks = [[step if step <= 3 else None for step in row] for row in grid.tolist()]
    missing = [[step or pandas.NA for step in row] for row in blanks]
    total = destrier.count(clues=blanks).total
    assert total > 1
    for clues in (masked, list(masked), missing, pandas.DataFrame(missing, dtype="Int64")):
        assert destrier.count(clues=clues).total == total


def test_a_stuck_path_is_no_tour_with_holes():
    grid = destrier.solve(8, start="d8", rule_only=True).route.grid
    verdict = destrier.check(grid)
    assert not verdict
    assert "hole_char=" in str(verdict)
