"""What the functions give back."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, overload

from . import _native
from ._native import Route
from ._spelling import respelled
from ._types import Difficulty

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Self

Row: TypeAlias = dict[str, Any]

# A longer `repr` keeps only its first and last lines.
_MOST_LINES = 80

# A `repr` shows the grid of a route only if it has at most this many squares.
_MOST_SHOWN = 900


@dataclass(frozen=True, eq=False, repr=False)
class Answer:
    """What every answer can do. Any can be pickled, and `str` gives all that `repr` cuts short."""

    _report: _native.Report
    _is_drawn: bool

    @classmethod
    def _of(cls, reply: "_native.Reply") -> "Self":
        """Each field is the fact, or the part of the reply, that has its name."""
        puzzles = [Puzzle._of(own) for own in reply["puzzles"]]
        known = {**json.loads(reply["facts"]), **reply, "puzzles": puzzles}
        return cls(*(known.get(field.name.lstrip("_")) for field in fields(cls)))  # type: ignore[arg-type]

    @property
    def rows(self) -> list[Row]:
        """A new dict for each line of its CSV. Counts are ints, and what is not known is None."""
        return _native.read_rows(self.render("csv")) if "csv" in self.formats else []

    def to_pandas(self) -> "pandas.DataFrame":
        """Its rows as a table whose sums are exact, since large counts stay Python's ints."""
        import pandas

        table = pandas.DataFrame(self.rows, dtype=object)
        for name, column in table.items():
            counts = [cell for cell in column if type(cell) is int]
            # Below this, even a sum by way of floats is exact.
            if sum(counts) < 2**53:
                dtype = "Int64" if 0 < len(counts) < len(column) else None
                table[name] = pandas.Series(list(column), dtype=dtype)
        return table

    @property
    def formats(self) -> list[str]:
        """The formats that `render` takes."""
        return self._report.formats

    def render(self, format: str) -> str:
        """The answer as the command line writes it in this format."""
        return self._report.render(format)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a file in the format of its extension: one of `formats`, or for a table xlsx."""
        Path(path).write_bytes(self._report.for_file(path))

    def _repr_svg_(self) -> str | None:
        return self.render("svg") if self._is_drawn and "svg" in self.formats else None

    def __str__(self) -> str:
        return self.render(self.formats[0]).rstrip()

    def __repr__(self) -> str:
        lines = str(self).split("\n")
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES // 2 : -_MOST_LINES // 4] = ["..."]
        return "\n".join(lines)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Answer):
            return NotImplemented
        return (type(self), str(self), self.rows) == (type(other), str(other), other.rows)


class Forecast(TypedDict):
    """What a count would take. Sizes are in bytes, and the seconds are on one thread."""

    engine: str
    passes: int
    tasks: int | None
    memory: int | None
    disk: int
    seconds: float | None


@dataclass(frozen=True, eq=False, repr=False)
class Counts(Answer):
    """How many tours there are. A tour and its reverse count as two."""

    _totals: dict[str, str | None] | None
    reason: str | None
    """Why there is no such tour, if there is none."""
    forecast: Forecast | None
    """Of a dry run, which has no counts."""

    @property
    def total(self) -> int:
        """The tours that were asked for, from all the starts together."""
        return self._figure("total") or 0

    @property
    def open(self) -> int | None:
        """Those that do not end a move from their start, unless `kind` left them out."""
        return self._figure("open")

    @property
    def closed(self) -> int | None:
        """Those that do, unless `kind` left them out."""
        return self._figure("closed")

    @property
    def cycles(self) -> int | None:
        """The closed tours without a start or a direction, unless a filter left any out."""
        return self._figure("cycles")

    def _figure(self, name: str) -> int | None:
        if self._totals is None:
            raise AttributeError("a range has its figures in rows; a shard or a dry run has none")
        digits = self._totals[name]
        # `int` alone refuses to read more than some thousands of digits.
        return None if digits is None else int(Decimal(digits))

    def __str__(self) -> str:
        return super().__str__() if self.formats else "the shard is complete, for merge to add up"


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Answer):
    """Warnsdorff's rule beside the truth, with a row for each start or board."""


@dataclass(frozen=True, eq=False, repr=False)
class Hints(Answer):
    """The fate of a position, with a row for each legal move. It is true if it can be finished."""

    can_finish: bool
    moves: list[str]
    """The moves after which a tour is still possible."""
    fatal: str | None
    """In a lost game, the first square played after which no tour was possible."""
    instead: str | None
    """A move that would have worked in its place."""
    step: int | None
    """In a puzzle, the number that belongs on the one square of `moves`."""
    summary: str

    def __bool__(self) -> bool:
        return self.can_finish


@dataclass(frozen=True, eq=False, repr=False)
class Verdict(Answer):
    """Whether a path is a tour, and if not, its first fault. It is true if it passes."""

    passes: bool
    """Whether it is a tour with the start, the end and the kind that were asked for."""
    is_tour: bool
    route: Route | None
    """The path as far as it is legal, if its first square is."""
    can_finish: bool | None
    """With `clues`, whether what is written can be finished, if that is known."""
    wrong: list[str]
    """With `clues`, the squares of the entries that are wrong."""
    _notes: list[str]

    @property
    def notes(self) -> list[str]:
        """What was assumed in reading it."""
        return [respelled(note) for note in self._notes]

    @property
    def rows(self) -> list[Row]:
        """Those of `route`."""
        return self.route.rows if self.route else []

    def __bool__(self) -> bool:
        return self.passes

    def __str__(self) -> str:
        return respelled(super().__str__())


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Answer):
    """A tour, or the reason why there is none. It is true if it has a tour."""

    route: Route | None
    """The tour; or else the longest path, if that is known; or with `rule_only`, the rule's."""
    source: Literal["rule", "repair", "clues", "longest"] | None
    """Where the route came from."""
    reason: str | None
    """Why there is no tour, or with `rule_only` where the rule stops."""
    is_only: bool | None
    """With `clues`, whether no other tour fits, if a short search settles that."""

    @property
    def tour(self) -> Route | None:
        """The route, if it is a tour as asked."""
        return self.route if self else None

    def _repr_svg_(self) -> str | None:
        # A notebook shows a picture in place of the text, which has the reason.
        return super()._repr_svg_() if self else None

    def __bool__(self) -> bool:
        return self.reason is None

    def __str__(self) -> str:
        return self._text(shows_grid=True)

    def __repr__(self) -> str:
        return self._text(shows_grid=len(self.route or ()) <= _MOST_SHOWN)

    def _text(self, *, shows_grid: bool) -> str:
        lines = []
        if self.reason:
            lines.append(self.reason if self.source == "rule" else f"no such tour: {self.reason}")
        if self.route:
            title = repr(self.route)[1:-1]
            lines.append(f"the longest path: {title}" if self.source == "longest" else title)
            lines.extend([self.route.render(self.route.formats[0]).rstrip()] if shows_grid else [])
        return "\n".join(lines)


@dataclass(frozen=True, eq=False, repr=False)
class Sample(Answer, Sequence[Route]):
    """The tours that were drawn, as a sequence, with a row for each."""

    tours: list[Route]
    seed: int
    """It draws the same again."""
    reason: str | None
    """Why there is no such tour, if there is none."""

    def _repr_svg_(self) -> str | None:
        return self[0]._repr_svg_() if len(self) == 1 else None

    @overload
    def __getitem__(self, index: int) -> Route: ...
    @overload
    def __getitem__(self, index: slice) -> list[Route]: ...
    def __getitem__(self, index: int | slice) -> Route | list[Route]:
        return self.tours[index]

    def __iter__(self) -> Iterator[Route]:
        return iter(self.tours)

    def __len__(self) -> int:
        return len(self.tours)

    def __str__(self) -> str:
        if self.reason:
            return f"no such tour: {self.reason}"
        return "\n".join([f"{len(self)} drawn with seed {self.seed}:", *map(repr, self)])


@dataclass(frozen=True, eq=False, repr=False)
class Puzzle(Answer):
    """A grid of clues with one solution, which any `clues=` takes. With no tour, it is false."""

    _route: Route | None
    seed: int
    """It sets the same again."""
    difficulty: Difficulty | None
    """The reasoning that it needs."""
    is_uniform: bool
    """Whether the solution was drawn uniformly, as it is wherever `sample` can."""
    is_minimal: bool
    """Whether each clue that could have been dropped is proven to be needed."""
    reason: str | None
    """Why there is no such tour, if there is none."""

    @property
    def solution(self) -> Route | None:
        """The one tour that fits."""
        return self._route

    @property
    def grid(self) -> list[list[int | Literal["#"] | None]]:
        """The board's rows, with a step for a clue, None for a blank and "#" for a hole."""
        return json.loads(self.render("json"))["clues"] if self else []

    @property
    def rows(self) -> list[Row]:
        """Those of the solution's rows that are clues."""
        steps = {cell for row in self.grid for cell in row}
        return [row for row in self.solution.rows if row["step"] in steps] if self.solution else []

    def __bool__(self) -> bool:
        return self.reason is None

    def __str__(self) -> str:
        return super().__str__() if self else f"no such tour: {self.reason}"


@dataclass(frozen=True, eq=False, repr=False)
class Worksheet(Answer):
    """Several puzzles. Its html has them numbered, with the key on pages of its own."""

    puzzles: list[Puzzle]
    seed: int
    """It sets the same again."""
    reason: str | None
    """Why there is no such tour, if there is none."""

    def __bool__(self) -> bool:
        return self.reason is None

    def __str__(self) -> str:
        return super().__str__() if self else f"no such tour: {self.reason}"
