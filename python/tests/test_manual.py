"""The examples of the manual and of the package's docstring."""

import doctest
import re
from importlib.metadata import requires, version
from pathlib import Path

import pytest
import tomllib

import destrier

ROOT = Path(__file__).parents[2]


def test_every_example_shows_its_true_output(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```pycon\n(.*?)^```", page, flags=re.DOTALL | re.MULTILINE)
    text = "\n".join([destrier.__doc__ or "", *blocks])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "svg")
    examples = doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert (outcome.failed, outcome.attempted) == (0, page.count("\n>>> ") + 2)
    assert "</svg>" in (tmp_path / "cycles.svg").read_text(encoding="utf-8")


def test_the_examples_of_graphs_show_their_true_output() -> None:
    page = (ROOT / "docs" / "graphs.md").read_text(encoding="utf-8")
    text = "\n".join(re.findall(r"^```pycon\n(.*?)^```", page, flags=re.DOTALL | re.MULTILINE))
    examples = doctest.DocTestParser().get_doctest(text, {}, "graphs.md", None, 0)
    outcome = doctest.DocTestRunner().run(examples)
    assert (outcome.failed, outcome.attempted) == (0, page.count("\n>>> "))


def test_the_wheel_has_the_version_of_the_crate_and_requires_nothing() -> None:
    manifest = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))
    assert version("destrier") == manifest["workspace"]["package"]["version"]
    assert (destrier.__version__, requires("destrier")) == (version("destrier"), None)
