"""Exact answers about knight's tours: count them, list them, find one, or prove there is none.

>>> import destrier
>>> destrier.count("5x5").total
1728

A keyword means what the command line's flag of that name does, in every function that has it.

The board:
    board: "6x6" (the default), 6 or (6, 6); or the `board` of an answer.
    holes: squares to leave out.
    map: a drawing of the board, as text, a `Path` or a grid, with "." for a square, "#" for a
        hole and "S" for the start.
    graph: an undirected graph in place of the board: one of networkx, pairs of vertices, or a
        file's text or `Path`. A vertex is named by its `str`, and given as itself or by that name.
    hole_char: what a map, clues or a checked grid has for a hole, in place of "#".
    piece: a name like "king", or leaps like "0:3,2:2" or [(0, 3), (2, 2)].
    wrap: the edges to join: "cols" (a cylinder), "rows", or "both" (a torus).
    pairs: what the two numbers of a square mean. A square is "b3" or a pair counted from 1,
        which by default is (row, col) from the top left.

Which tours:
    start: only those from these squares.
    played: only those that begin with these squares.
    end: only those whose last square is this.
    kind: only the "closed" ones, which end a move from their start, or only the "open" ones.
    use, avoid: only those that take these links, or none of them: "a1-b3" or [("a1", "b3")].
    clues: only those that fit a puzzle, or a grid of some step numbers, which gives the board
        too. A blank is None, 0 or ".", and a hole "#".

The search, which releases the GIL and stops at Ctrl-C:
    threads: how many to use; by default every core.
    memory: the most that it may take, in bytes or like "2G".
    time_limit: seconds, a `timedelta` or like "5m", after which it raises `TimeoutError`.
    progress: called ten times a second, in the caller's thread, with the share done from 0 to 1.

Bad input raises `ValueError`. "No tour" is an answer, with its `reason`.
"""

import os

from . import _native
from ._answers import (
    Answer,
    Comparison,
    Counts,
    Hints,
    Puzzle,
    Sample,
    Solution,
    Verdict,
    Worksheet,
)
from ._functions import check, compare, count, hint, merge, puzzle, sample, solve, tours, worksheet
from ._native import Route
from ._page import page

__all__ = [
    "Answer",
    "Comparison",
    "Counts",
    "Hints",
    "Puzzle",
    "Route",
    "Sample",
    "Solution",
    "Verdict",
    "Worksheet",
    "check",
    "compare",
    "count",
    "hint",
    "merge",
    "page",
    "puzzle",
    "sample",
    "solve",
    "tours",
    "worksheet",
]

__version__ = _native.VERSION

if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_native.end_idle_threads)
