from collections.abc import Iterator
from os import PathLike
from typing import Any, TypedDict, final, type_check_only

from typing_extensions import Self

from ._call import Call

__all__ = [
    "VERSION",
    "Listing",
    "RefusedError",
    "Report",
    "Route",
    "ask",
    "end_idle_threads",
    "read_file",
    "read_rows",
]

@type_check_only
class Reply(TypedDict):
    report: Report
    is_drawn: bool
    facts: str
    route: Route | None
    tours: list[Route]
    puzzles: list[Reply]

VERSION: str

class RefusedError(ValueError): ...

@final
class Route:
    """A path of moves that visits no square twice. It is a tour if it visits them all."""

    def __new__(cls, board: str, squares: str) -> Self: ...
    @property
    def board(self) -> str:
        """The board with its holes, piece and wrap, as any `board=` takes it."""

    @property
    def squares(self) -> list[str]:
        """The names of the squares, in the order of their visits."""

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The row and the column of each square, from 1 at the top left."""

    @property
    def grid(self) -> list[list[int | None]]:
        """The board's rows, with each square's step from 1, or None where the route does not go."""

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A dict for each square, with `step`, `square`, `row` and `col`."""

    @property
    def start(self) -> str: ...
    @property
    def end(self) -> str: ...
    @property
    def is_tour(self) -> bool: ...
    @property
    def is_closed(self) -> bool: ...
    @property
    def formats(self) -> list[str]: ...
    def render(self, format: str) -> str:
        """The route as the command line writes it in this format."""

    def _repr_svg_(self) -> str | None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[str]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Report:
    def __new__(cls, files: list[tuple[str, bytes]]) -> Self: ...
    @property
    def formats(self) -> list[str]: ...
    def render(self, format: str) -> str: ...
    def for_file(self, path: str | PathLike[str]) -> bytes: ...

@final
class Listing:
    def __new__(cls, call: Call) -> Self: ...
    def take(self) -> list[Route]: ...
    def close(self) -> None: ...

def ask(command: str, call: Call) -> Reply: ...
def end_idle_threads() -> None: ...
def read_file(path: str | PathLike[str]) -> str: ...
def read_rows(csv: str) -> list[dict[str, Any]]: ...
