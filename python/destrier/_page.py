"""Replays in a notebook."""

import html
from dataclasses import dataclass, field

from ._answers import Answer
from ._native import Route


@dataclass(frozen=True)
class Page:
    """A whole page, which a notebook shows in a frame of its own."""

    text: str = field(repr=False)
    height: int

    def _repr_html_(self) -> str:
        style = f"width: 100%; height: {self.height:d}px; border: 0"
        text = html.escape(self.text)
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{text}"></iframe>'


def page(shown: Answer | Route, height: int = 720) -> Page:
    """The replay of a route, a solution, a verdict or a comparison, for a notebook to show."""
    return Page(shown.render("html"), height)
