"""A function's arguments as the options of the library's request."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from . import _native
from ._keywords import plain
from ._spelling import respelled

_FLAGS = {"as_": "as", "n": "number"}


class Call:
    """The native module reads its attributes."""

    def __init__(self, arguments: Mapping[str, object]) -> None:
        self._keywords = plain(arguments)
        if "time_limit" in arguments:
            self._keywords.setdefault("time_limit", "none")
        options = dict(self._keywords)
        self.tour: str = options.pop("tour", "")
        self.files: list[Path] = options.pop("files", [])
        self.formats: list[str] = [options.pop("format")] if "format" in options else []
        self.limit: int | None = options.pop("limit", None)
        self.progress: Callable[[float], object] | None = options.pop("progress", None)
        self.paths: list[tuple[str, Path]] = [
            (name, options.pop(name)) for name in ("checkpoint", "scratch") if name in options
        ]
        self.options: list[tuple[str, str]] = [
            (_FLAGS.get(name, name.replace("_", "-")), text) for name, text in options.items()
        ]

    def ask(self, command: str) -> "_native.Reply":
        with self._explained():
            return _native.ask(command, self)

    def listing(self) -> _native.Listing:
        with self._explained():
            return _native.Listing(self)

    def warn(self, message: str) -> None:
        # Below this are `ask`, the function of the package, and its caller.
        warnings.warn(respelled(message), stacklevel=4)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except _native.RefusedError as error:
            raise ValueError(self._placeless(respelled(str(error)))) from None

    def _placeless(self, message: str) -> str:
        """A text of one line may have been made from tuples, in which a place means nothing."""
        name = message.partition(":")[0]
        if "\n" in str(self._keywords.get(name)):
            return message
        return re.sub(r"^(\w+: )line 1(, column \d+)?: ", r"\1", message)
