"""The questions. Each hands its arguments, all of its `locals()`, to a `Call`."""

from collections.abc import Generator, Iterable
from itertools import chain, islice
from typing import Literal

from ._answers import Comparison, Counts, Hints, Puzzle, Sample, Solution, Verdict, Worksheet
from ._call import Call
from ._native import Listing, Route
from ._types import (
    Board,
    By,
    Difficulty,
    Engine,
    File,
    Graph,
    Grid,
    Kind,
    Links,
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
    graph: Graph | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    start: Squares | None = None,
    played: Squares | None = None,
    end: Square | None = None,
    kind: Kind | None = None,
    use: Links | None = None,
    avoid: Links | None = None,
    clues: Grid | Puzzle | None = None,
    distinct: bool = False,
    by: By | None = None,
    engine: Engine = "auto",
    dry_run: bool = False,
    scratch: File | None = None,
    checkpoint: File | None = None,
    shard: str | tuple[int, int] | None = None,
    threads: int | None = None,
    memory: Size | None = None,
    time_limit: Time | None = None,
    progress: Progress | None = None,
) -> Counts:
    """Counts the tours, exactly. `help(destrier)` has the keywords that the functions share.

    board: may also be a range like "5x5..100", which has a row for each board.
    distinct: count those that `tours` gives with `distinct`, in one row for the board.
    by: what a row counts: by default each "start". The whole "board" can be much quicker.
        A "move" has the tours that take it, and a "symmetry" the distinct tours that have it.
    engine: how to search. All give the same counts.
    dry_run: count nothing, and give the `forecast` of what it would take.
    scratch: a folder where a sweep may keep what does not fit in memory.
    checkpoint: a file that records finished work. The same call again resumes from it.
    shard: do only this share of the count, like (2, 8), for `merge` to add up.
    """
    return Counts._of(Call(locals()).ask("count"))


def merge(
    files: File | Iterable[File],
    *,
    by: By | None = None,
    threads: int | None = None,
    memory: Size | None = None,
    time_limit: Time | None = None,
    progress: Progress | None = None,
) -> Counts:
    """Adds up the checkpoints of all the shards of a count.

    by: what a row counts. Rows that the files do not hold are counted anew.
    """
    return Counts._of(Call(locals()).ask("merge"))


def tours(
    board: Board | None = None,
    *,
    holes: Squares | None = None,
    map: Grid | None = None,
    graph: Graph | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    start: Squares | None = None,
    played: Squares | None = None,
    end: Square | None = None,
    kind: Kind | None = None,
    use: Links | None = None,
    avoid: Links | None = None,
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
    call = Call(locals())
    return _drain(call.listing(), call.limit)


def _drain(listing: Listing, limit: int | None) -> Generator[Route, None, None]:
    try:
        yield from islice(chain.from_iterable(iter(listing.take, [])), limit)
    finally:
        listing.close()


def sample(
    board: Board | None = None,
    *,
    holes: Squares | None = None,
    map: Grid | None = None,
    graph: Graph | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    start: Squares | None = None,
    played: Squares | None = None,
    end: Square | None = None,
    kind: Kind | None = None,
    use: Links | None = None,
    avoid: Links | None = None,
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
    return Sample._of(Call(locals()).ask("sample"))


def solve(
    board: Board | None = None,
    *,
    holes: Squares | None = None,
    map: Grid | None = None,
    graph: Graph | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    start: Squares | None = None,
    played: Squares | None = None,
    end: Square | None = None,
    kind: Kind | None = None,
    use: Links | None = None,
    avoid: Links | None = None,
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
    return Solution._of(Call(locals()).ask("solve"))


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
    use: Links | None = None,
    avoid: Links | None = None,
    clues: Grid | Puzzle | None = None,
    seed: int | None = None,
    difficulty: Difficulty | None = None,
    show_ends: bool = False,
    minimal: bool = False,
    threads: int | None = None,
    memory: Size | None = None,
    time_limit: Time | None = None,
    progress: Progress | None = None,
) -> Puzzle:
    """A grid of clues with exactly one solution, on up to 1,024 squares.

    `start`, `played` and `end` only choose the solution. The puzzle keeps `kind` and `clues`.

    seed: by default a new one, which the answer has.
    difficulty: the reasoning that it is to need.
    show_ends: keep the first and the last number.
    time_limit: when it ends, the puzzle so far is given, with a warning.
    minimal: go on until no clue can be dropped, however long that takes.
    """
    return Puzzle._of(Call(locals()).ask("puzzle"))


def worksheet(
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
    use: Links | None = None,
    avoid: Links | None = None,
    clues: Grid | Puzzle | None = None,
    n: int = 10,
    seed: int | None = None,
    difficulty: Difficulty | None = None,
    show_ends: bool = False,
    minimal: bool = False,
    threads: int | None = None,
    memory: Size | None = None,
    time_limit: Time | None = None,
    progress: Progress | None = None,
) -> Worksheet:
    """`n` puzzles, each as `puzzle` sets it from the next seed. Save it as html to print it."""
    return Worksheet._of(Call(locals()).ask("worksheet"))


def compare(
    board: Board | None = None,
    *,
    holes: Squares | None = None,
    map: Grid | None = None,
    graph: Graph | None = None,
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
    format: Literal["json", "html"] | None = None,
    threads: int | None = None,
    memory: Size | None = None,
    time_limit: Time | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """How far Warnsdorff's rule gets, beside how far is possible. The rule is as in `solve`.

    board: may also be a range like "5..20", which has a row for each board.
    trials: also run the plain rule this many times from each start, with fair ties from `seed`.
    by: whether a row is for a "start", as by default, or for a "board".
    format: also keep every start's paths, which that format shows.
    """
    return Comparison._of(Call(locals()).ask("compare"))


def hint(
    board: Board | None = None,
    *,
    played: Squares | None = None,
    holes: Squares | None = None,
    map: Grid | None = None,
    graph: Graph | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    end: Square | None = None,
    kind: Kind | None = None,
    use: Links | None = None,
    avoid: Links | None = None,
    clues: Grid | Puzzle | None = None,
    threads: int | None = None,
    memory: Size | None = None,
    time_limit: Time | None = 60,
    progress: Progress | None = None,
) -> Hints:
    """Which moves after `played` keep a tour possible, or which move lost it.

    With `clues` and nothing played, it gives the next square that reasoning settles, and why.
    """
    return Hints._of(Call(locals()).ask("hint"))


def check(
    tour: Tour | Solution,
    board: Board | None = None,
    *,
    holes: Squares | None = None,
    map: Grid | None = None,
    graph: Graph | None = None,
    hole_char: str | int | None = None,
    piece: Piece | None = None,
    wrap: Wrap | None = None,
    pairs: Pairs | None = None,
    start: Squares | None = None,
    end: Square | None = None,
    kind: Kind | None = None,
    use: Links | None = None,
    avoid: Links | None = None,
    clues: Grid | Puzzle | None = None,
    as_: Literal["list", "grid", "indices"] | None = None,
    first_step: Literal[0, 1] | None = None,
) -> Verdict:
    """Whether `tour` is one, and if not, its first fault.

    tour: a solution or a route; or squares or a grid, as text, a `Path`, lists or an array.
    board: by default the route's, or the grid's, or the smallest that holds the list.
    clues: the puzzle that it answers. A part-filled grid is told whether it can be finished.
    as_: how to read a tour that could be read in several ways.
    first_step: the number of a grid's first step, where a 0 could also be a square not reached.
    """
    return Verdict._of(Call(locals()).ask("check"))
