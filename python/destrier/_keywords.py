"""Python's values as the text that the library's readers take, so that it alone says what is valid.

Only what that text would hide is refused here: a minus sign, for one, would pass for punctuation.
"""

import json
import math
import operator
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from numbers import Real
from pathlib import Path
from typing import Any, NoReturn, SupportsIndex, TypeGuard

from . import _native
from ._answers import Puzzle, Solution


def plain(arguments: Mapping[str, object]) -> dict[str, Any]:
    """A function's arguments as the native module takes them, less those that are None."""
    keywords = {}
    readers = _READERS if arguments.get("graph") is None else _READERS | _GRAPH_READERS
    for name, value in arguments.items():
        try:
            if value is not None:
                keywords[name] = text = readers[name](value)
                if isinstance(text, str):
                    text.encode()  # This refuses half of a surrogate pair.
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
    return keywords


def _refuse(value: object, wanted: str) -> NoReturn:
    raise ValueError(f"give {wanted}, not {reprlib.repr(value)}")


def _unpacked(value: object, depth: int = 4) -> object:
    """Any collection or array as nested lists, of ints, and None for what is missing."""
    if hasattr(value, "filled") and hasattr(value, "tolist"):
        # A masked array. As a plain one, it would show what it hides.
        value = value.tolist()
    elif hasattr(value, "__array__"):
        value = value.__array__().tolist()
    if type(value).__name__ == "NAType":
        return None
    if isinstance(value, SupportsIndex) and not isinstance(value, bool):
        return operator.index(value)
    if isinstance(value, float):
        if math.isnan(value):
            return None
        return int(value) if value.is_integer() else _refuse(value, "whole numbers")
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return value
    if depth == 0:
        raise ValueError("the lists are nested too deeply")
    return [_unpacked(item, depth - 1) for item in value]


def _is_natural(value: object) -> bool:
    return type(value) is int and value >= 0


def _pair(value: object, between: str) -> str | None:
    match value:
        case [one, other] if _is_natural(one) and _is_natural(other):
            return f"{one}{between}{other}"
    return None


def _whole(value: object) -> str:
    number = _unpacked(value)
    return str(number) if type(number) is int else _refuse(value, "a whole number")


def _limit(value: object) -> int:
    limit = int(_whole(value))
    return limit if 0 <= limit < 2**63 else _refuse(value, "a whole number from 0")


def _word(value: object) -> str:
    return value if isinstance(value, str) else _refuse(value, "a string")


def _truth(value: object) -> str:
    truth = _unpacked(value)
    return json.dumps(bool(truth)) if truth in (False, True) else _refuse(value, "True or False")


def _callback(value: object) -> object:
    return value if callable(value) else _refuse(value, "a function of the share that is done")


def _board(value: object) -> str:
    size = _unpacked(value)
    if isinstance(size, str) or _is_natural(size):
        return str(size)
    return _pair(size, "x") or _refuse(value, "a board like '6x6', 6 or (6, 6)")


def _names_or_pairs(between: str, apart: str, wanted: str) -> Callable[[object], str]:
    """A reader of one name or pair of numbers, or of several."""

    def read(value: object) -> str:
        items = _unpacked(value)
        if not isinstance(items, list) or _pair(items, between):
            items = [items]
        return apart.join(
            item if isinstance(item, str) else _pair(item, between) or _refuse(value, wanted)
            for item in items
        )

    return read


_squares = _names_or_pairs(",", "; ", "squares like 'b3' or (4, 2), counted from 1")
_piece = _names_or_pairs(":", ",", "a name like 'king', or leaps like [(0, 3), (2, 2)]")


def _order(value: object) -> str:
    digits = _unpacked(value)
    if isinstance(digits, list) and all(_is_natural(digit) and digit < 10 for digit in digits):
        return "".join(map(str, digits))
    return str(digits)


def _cell(value: object) -> str:
    return "null" if value is None else str(int(value) if isinstance(value, bool) else value)


def _hole_char(value: object) -> str:
    return _cell(_unpacked(value))


def _text(value: object) -> str | None:
    """A string, or what a file holds. A string is never taken for a file's name."""
    if isinstance(value, os.PathLike):
        return _native.read_file(value)
    return value if isinstance(value, str) else None


def _rows(value: object) -> list[str | list[object]]:
    rows = _unpacked(value)
    if isinstance(rows, list) and all(isinstance(row, str | list) for row in rows):
        return rows
    _refuse(value, "text, a Path or a list of rows")


def _json(value: object) -> str:
    return json.dumps(value, default=lambda item: _refuse(item, "squares or numbers"))


def _map(value: object) -> str:
    if (text := _text(value)) is not None:
        return text
    lines = (row if isinstance(row, str) else "\t".join(map(_cell, row)) for row in _rows(value))
    return "\n".join(lines)


def _clues(value: object) -> str:
    if isinstance(value, Puzzle):
        return value.render("json") if value else _refuse(value, "a puzzle that has a solution")
    if (text := _text(value)) is not None:
        return text
    rows = _rows(value)
    return "\n".join(map(str, rows)) if all(isinstance(row, str) for row in rows) else _json(rows)


def _tour(value: object) -> str:
    """Lists of any shape go as JSON, in which the library finds names, pairs, indices or a grid."""
    if isinstance(value, Solution):
        value = value.route or _refuse(value, "a solution that has a route")
    if isinstance(value, _native.Route):
        return value.render("json")
    if (text := _text(value)) is not None:
        return text
    return _json(_unpacked(value))


def _links(squares: Callable[[object], str]) -> Callable[[object], str]:
    """A reader of text, or of links that are each text or two squares."""

    def read(value: object) -> str:
        def link(item: object) -> str:
            if isinstance(item, str):
                return item
            ends = list(item) if isinstance(item, Iterable) else []
            if len(ends) != 2:
                _refuse(value, "links like 'a1-b3' or [('a1', 'b3')]")
            return " - ".join(squares([end]) for end in ends)

        return "; ".join(map(link, value)) if _is_several(value) else link(value)

    return read


def _is_several(value: object) -> TypeGuard[Iterable[Any]]:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _graph(value: Any) -> str:  # noqa: ANN401
    """A graph goes as networkx's node-link JSON, with the `str` of each node for its name."""
    if (text := _text(value)) is not None:
        return text
    is_network = hasattr(value, "is_directed")
    rows = value.edges() if is_network else value
    rows = rows.__array__().tolist() if hasattr(rows, "__array__") else rows
    edges = [list(row) if _is_several(row) else [] for row in (rows if _is_several(rows) else [0])]
    if any(len(edge) != 2 for edge in edges):
        _refuse(value, "a networkx graph, pairs of vertices, text or a Path")
    nodes = value.nodes if is_network else dict.fromkeys(end for edge in edges for end in edge)
    return _json(
        {
            "directed": is_network and value.is_directed(),
            "nodes": [{"id": str(node)} for node in nodes],
            "edges": [{"source": str(one), "target": str(other)} for one, other in edges],
        }
    )


def _vertices(value: object) -> str:
    """A tuple is one vertex, as in networkx's grids, and any other collection is several."""
    if isinstance(value, str):
        return value
    several = value if _is_several(value) and not isinstance(value, tuple) else [value]
    return " ".join(json.dumps(str(vertex)) for vertex in several)


def _graph_tour(value: object) -> str:
    if _is_several(value) and not isinstance(value, Solution | _native.Route):
        return _vertices([*value])
    return _tour(value)


def _memory(value: object) -> str:
    return str(_unpacked(value))


def _time(value: object) -> str:
    time = value.total_seconds() if isinstance(value, timedelta) else value
    return str(time) if isinstance(time, Real | str) else _whole(time)


def _path(value: object) -> Path:
    if isinstance(value, str | os.PathLike) and os.fsencode(value):
        return Path(value)
    _refuse(value, "a path")


def _paths(value: object) -> list[Path]:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_path(path) for path in value]
    return [_path(value)]


def _shard(value: object) -> str:
    shard = _unpacked(value)
    if isinstance(shard, str):
        return shard
    return _pair(shard, "/") or _refuse(value, "a shard like '2/8' or (2, 8)")


_READERS: dict[str, Callable[[object], object]] = {
    **dict.fromkeys(["as_", "by", "engine", "format", "kind", "pairs", "tie_break", "wrap"], _word),
    **dict.fromkeys(["end", "holes", "played", "start"], _squares),
    **dict.fromkeys(["distinct", "dry_run", "minimal", "rule_only", "show_ends"], _truth),
    **dict.fromkeys(["first_step", "n", "seed", "threads", "trials"], _whole),
    **dict.fromkeys(["checkpoint", "scratch"], _path),
    **dict.fromkeys(["avoid", "use"], _links(_squares)),
    "board": _board,
    "clues": _clues,
    "difficulty": _word,
    "files": _paths,
    "graph": _graph,
    "hole_char": _hole_char,
    "limit": _limit,
    "map": _map,
    "memory": _memory,
    "order": _order,
    "piece": _piece,
    "progress": _callback,
    "shard": _shard,
    "time_limit": _time,
    "tour": _tour,
}

_GRAPH_READERS: dict[str, Callable[[object], object]] = {
    **dict.fromkeys(["end", "holes", "played", "start"], _vertices),
    **dict.fromkeys(["avoid", "use"], _links(_vertices)),
    "tour": _graph_tour,
}
