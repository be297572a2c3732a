"""What the keywords take."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import timedelta
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias


class Array(Protocol):
    """An array or a table of numpy, pandas or their like."""

    def __array__(self) -> Any: ...  # noqa: ANN401


class Network(Protocol):
    """A graph of networkx."""

    def is_directed(self) -> bool: ...


Board: TypeAlias = str | int | Sequence[int]
Square: TypeAlias = str | Sequence[int] | Array | Hashable
Squares: TypeAlias = Square | Iterable[Square]
Piece: TypeAlias = str | Sequence[int] | Iterable[Sequence[int]]
Grid: TypeAlias = str | PathLike[str] | Iterable[Iterable[object]] | Array
Links: TypeAlias = str | Iterable[str | Iterable[Square]]
Graph: TypeAlias = str | PathLike[str] | Network | Iterable[Iterable[Hashable]] | Array
Tour: TypeAlias = Grid | Squares

Wrap: TypeAlias = Literal["none", "cols", "rows", "both", "cylinder", "torus"]
Pairs: TypeAlias = Literal["row-col", "col-row", "x-y"]
Kind: TypeAlias = Literal["all", "open", "closed"]
By: TypeAlias = Literal["start", "ends", "board", "move", "symmetry"]
Engine: TypeAlias = Literal["auto", "walk", "naive", "sweep"]
Difficulty: TypeAlias = Literal["easy", "medium", "hard"]
TieBreak: TypeAlias = Literal["order", "pohl", "centre", "center", "random"]
Order: TypeAlias = str | int | Iterable[int]

File: TypeAlias = str | PathLike[str]
Size: TypeAlias = int | str
Time: TypeAlias = float | timedelta | str
Progress: TypeAlias = Callable[[float], object]
