"""The questions. Each hands its arguments, all of its `locals()`, to the native module."""

from collections.abc import Generator
from itertools import chain, islice
from os import PathLike
from typing import Literal

from . import _native
from ._answers import Comparison, Counts, Hints, Puzzle, Sample, Solution, Verdict
from ._keywords import plain
from ._native import Route
from ._types import (
    Board,
    Engine,
    Grid,
    Kind,
    Order,
    Pairs,
    Piece,
    Progress,
    Size,
    Square,
    Squares,
    TieBreak,
    Time,
    Tour,
    Wrap,
)


def count(
    board: Board | None = None,
    *,
    holes: Squares | None = None,
    map: Grid | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    start: Squares | None = None,
    played: Squares | None = None,
    end: Square | None = None,
    kind: Kind | None = None,
    clues: Grid | Puzzle | None = None,
    distinct: bool = False,
    by: Literal["start", "ends", "board"] | None = None,
    engine: Engine = "auto",
    scratch: str | PathLike[str] | None = None,
    threads: int | None = None,
    memory: Size | None = None,
    time_limit: Time | None = None,
    progress: Progress | None = None,
) -> Counts:
    """Counts the tours, exactly. `help(destrier)` has the keywords that the functions share.

    board: may also be a range like "5x5..100", which has a row for each board.
    distinct: count those that `tours` gives with `distinct`, in one row for the board.
    by: what a row counts: by default each "start". The whole "board" can be much quicker.
    engine: how to search. All give the same counts.
    scratch: a folder where a sweep may keep what does not fit in memory.
    """
    return Counts(**_native.count(plain(locals())))


def tours(
    board: Board | None = None,
    *,
    holes: Squares | None = None,
    map: Grid | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    start: Squares | None = None,
    played: Squares | None = None,
    end: Square | None = None,
    kind: Kind | None = None,
    clues: Grid | Puzzle | None = None,
    distinct: bool = False,
    limit: int | None = None,
    threads: int | None = None,
    memory: Size | None = None,
    time_limit: Time | None = None,
    progress: Progress | None = None,
) -> Generator[Route, None, None]:
    """The tours of up to 64 squares, in one fixed order, searched for as they are taken.

    Closing or dropping the iterator ends the search. Its time runs from the first `next`.

    distinct: only one of the tours that are alike under symmetry, reversal and choice of start.
    limit: the most tours to give.
    """
    keywords = plain(locals())
    return _drain(_native.Listing(keywords), keywords.get("limit"))


def _drain(listing: _native.Listing, limit: int | None) -> Generator[Route, None, None]:
    try:
        yield from islice(chain.from_iterable(iter(listing.take, [])), limit)
    finally:
        listing.close()


def sample(
    board: Board | None = None,
    *,
    holes: Squares | None = None,
    map: Grid | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    start: Squares | None = None,
    played: Squares | None = None,
    end: Square | None = None,
    kind: Kind | None = None,
    clues: Grid | Puzzle | None = None,
    distinct: bool = False,
    n: int = 1,
    seed: int | None = None,
    threads: int | None = None,
    memory: Size | None = None,
    time_limit: Time | None = None,
    progress: Progress | None = None,
) -> Sample:
    """Random tours, each exactly as likely as any other. One may come twice.

    distinct: draw from those that `tours` gives with `distinct`.
    n: how many to draw. A seed's first tours do not depend on it.
    seed: by default a new one, which the answer has.
    """
    return Sample(**_native.sample(plain(locals())))


def solve(
    board: Board | None = None,
    *,
    holes: Squares | None = None,
    map: Grid | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    start: Squares | None = None,
    played: Squares | None = None,
    end: Square | None = None,
    kind: Kind | None = None,
    clues: Grid | Puzzle | None = None,
    order: Order | None = None,
    tie_break: TieBreak = "order",
    seed: int = 0,
    rule_only: bool = False,
    threads: int | None = None,
    memory: Size | None = None,
    time_limit: Time | None = 60,
    progress: Progress | None = None,
) -> Solution:
    """One tour from any of the starts, or the reason why there is none.

    order: the moves that win a tie in Warnsdorff's rule, like "15678432".
    tie_break: what settles a tie before the order does. "random" draws from `seed`.
    rule_only: give the bare rule's route, even where it gets stuck.
    """
    return Solution(**_native.solve(plain(locals())))


def puzzle(
    board: Board | None = None,
    *,
    holes: Squares | None = None,
    map: Grid | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    start: Squares | None = None,
    played: Squares | None = None,
    end: Square | None = None,
    kind: Kind | None = None,
    clues: Grid | Puzzle | None = None,
    seed: int | None = None,
    minimal: bool = False,
    threads: int | None = None,
    memory: Size | None = None,
    time_limit: Time | None = None,
    progress: Progress | None = None,
) -> Puzzle:
    """A grid of clues with exactly one solution, on up to 256 squares.

    `start`, `played` and `end` only choose the solution. The puzzle keeps `kind` and `clues`.

    seed: by default a new one, which the answer has.
    minimal: go on until no clue can be dropped, however long that takes.
    """
    return Puzzle(**_native.puzzle(plain(locals())))


def compare(
    board: Board | None = None,
    *,
    holes: Squares | None = None,
    map: Grid | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    start: Squares | None = None,
    order: Order | None = None,
    tie_break: TieBreak = "order",
    seed: int = 0,
    trials: int | None = None,
    by: Literal["start", "board"] | None = None,
    threads: int | None = None,
    memory: Size | None = None,
    time_limit: Time | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """How far Warnsdorff's rule gets, beside how far is possible. The rule is as in `solve`.

    board: may also be a range like "5..20", which has a row for each board.
    trials: also run the plain rule this many times from each start, with fair ties from `seed`.
    by: whether a row is for a "start", as by default, or for a "board".
    """
    return Comparison(**_native.compare(plain(locals())))


def hint(
    board: Board | None = None,
    *,
    played: Squares,
    holes: Squares | None = None,
    map: Grid | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    end: Square | None = None,
    kind: Kind | None = None,
    threads: int | None = None,
    memory: Size | None = None,
    time_limit: Time | None = 60,
    progress: Progress | None = None,
) -> Hints:
    """Which moves after `played` keep a tour possible, or which move lost it."""
    return Hints(**_native.hint(plain(locals())))


def check(
    tour: Tour | Solution,
    board: Board | None = None,
    *,
    holes: Squares | None = None,
    map: Grid | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    start: Squares | None = None,
    end: Square | None = None,
    kind: Kind | None = None,
    as_: Literal["list", "grid", "indices"] | None = None,
    first_step: Literal[0, 1] | None = None,
) -> Verdict:
    """Whether `tour` is one, and if not, its first fault.

    tour: a solution or a route; or squares or a grid, as text, a `Path`, lists or an array.
    board: by default the route's, or the grid's, or the smallest that holds the list.
    as_: how to read a tour that could be read in several ways.
    first_step: the number of a grid's first step, where a 0 could also be a square not reached.
    """
    return Verdict(**_native.check(plain(locals())))
