"""The command line and Python, asked the same questions, write the same bytes."""

import os
import re
import subprocess
from pathlib import Path

import pytest

import destrier
from destrier._spelling import respelled

# The binary that `cargo test` builds.
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target"))
BINARY = TARGET / "debug" / "destrier"

FILES = {
    "map": "S...#\n.....\n.....\n.....\n",
    "clues": "1 . . . .\n. . . . .\n. . 25 . .\n. . . . .\n. . . . .\n",
    "tour": "a1 b3 c5 c4",
}


def command_line(folder, command, keywords, *flags):
    arguments = [BINARY, command, *flags]
    for name, value in keywords.items():
        if name in FILES:
            (folder / name).write_text(value)
            value = name
        flag = {"tour": [], "n": ["-n"]}.get(name, ["--" + name.replace("_", "-")])
        arguments += flag if value is True else [*flag, str(value)]
    return subprocess.run(arguments, cwd=folder, capture_output=True, timeout=60, check=False)


@pytest.mark.parametrize(
    ("command", "keywords"),
    [
        ("count", {"board": "5x6", "start": "a1,c3"}),
        ("count", {"board": "3x4..12", "kind": "open"}),
        ("count", {"board": 4, "piece": "king", "wrap": "cols", "by": "ends", "end": "b2"}),
        ("count", {"map": FILES["map"], "by": "board"}),
        ("count", {"clues": FILES["clues"]}),
        ("count", {"board": "5x6", "kind": "closed", "distinct": True}),
        ("sample", {"board": 5, "n": 3, "seed": 7}),
        ("solve", {"board": 8, "start": "5,2", "pairs": "x-y", "tie_break": "pohl"}),
        ("solve", {"board": 4}),
        ("solve", {"board": 9, "kind": "closed"}),
        ("solve", {"board": 5, "start": "c5", "rule_only": True, "order": "87654321"}),
        ("solve", {"clues": FILES["clues"]}),
        ("hint", {"board": "3x4", "played": "a3 c2 a1 b3 c1"}),
        ("hint", {"clues": FILES["clues"], "played": "a5"}),
        ("compare", {"board": 5, "tie_break": "centre", "trials": 9, "seed": 2, "format": "html"}),
        ("compare", {"board": "3x7", "format": "json"}),
        ("compare", {"board": "5..6"}),
        ("puzzle", {"board": 5, "seed": 3, "minimal": True}),
        ("hint", {"clues": FILES["clues"]}),
        ("count", {"board": 5, "by": "move", "avoid": "a1-b3"}),
        ("check", {"tour": FILES["tour"], "board": 5, "start": "a1"}),
    ],
)
def test_every_format_has_the_same_bytes(tmp_path, command, keywords):
    answer = getattr(destrier, command)(**keywords)
    assert answer.formats
    keywords = {name: value for name, value in keywords.items() if name != "format"}
    for format in answer.formats:
        run = command_line(tmp_path, command, keywords, "-f", format)
        # A gradebook names its file, which Python's text has not.
        assert re.sub("\ntour(?=[,\t])", "\n", run.stdout.decode()) == answer.render(format), format
    if command in ("count", "compare"):
        command_line(tmp_path, command, keywords, "-o", "theirs.xlsx")
        answer.save(tmp_path / "ours.xlsx")
        assert (tmp_path / "ours.xlsx").read_bytes() == (tmp_path / "theirs.xlsx").read_bytes()


@pytest.mark.parametrize(
    ("command", "keywords"),
    [
        ("count", {"start": "a1", "played": "a1"}),
        ("count", {"board": "5..6", "by": "start"}),
        ("count", {"shard": "1/2"}),
        ("count", {"holes": "a1", "played": "a1"}),
        ("solve", {"rule_only": True, "kind": "closed"}),
        ("solve", {"order": "1234"}),
        ("hint", {"board": "5..6", "played": "a1"}),
    ],
)
def test_a_refusal_has_the_same_words(tmp_path, command, keywords):
    words = command_line(tmp_path, command, keywords).stderr.decode().removeprefix("error: ")
    with pytest.raises(ValueError, match=r"\w") as refusal:
        getattr(destrier, command)(**keywords)
    assert str(refusal.value) == respelled(words).strip()


def test_a_shard_of_each_merges_with_one_of_the_other(tmp_path):
    count = {"board": "5x8", "kind": "closed", "by": "board"}
    shard = destrier.count(**count, checkpoint=tmp_path / "one", shard=(1, 2))
    assert (shard.rows, "complete" in repr(shard)) == ([], True)
    with pytest.raises(ValueError, match="shard 2/2 is missing"):
        destrier.merge(tmp_path / "one")
    command_line(tmp_path, "count", {**count, "checkpoint": "two", "shard": "2/2"})
    assert destrier.merge(sorted(tmp_path.iterdir()), by="board") == destrier.count(**count)


def test_a_dry_run_names_the_same_engine(tmp_path):
    keywords = {"board": "7x8", "by": "board", "dry_run": True}
    counts = destrier.count(**keywords)
    first_line = command_line(tmp_path, "count", keywords).stdout.decode().splitlines()[0]
    assert first_line.split() == ["engine", counts.forecast["engine"]] == ["engine", "sweep"]
    assert str(counts).startswith(first_line)
    with pytest.raises(AttributeError, match="dry run"):
        _ = counts.total


def test_flags_become_keywords():
    for flags, keywords in [
        ("--start: z9 is off", "start: z9 is off"),
        ("use --kind closed and no --end", "use kind='closed' and no end="),
        ("--memory 120M is enough; -j 1", "memory='120M' is enough; threads=1"),
        ("with --scratch DIR it runs", "with scratch= it runs"),
        ("--hole-char ' ' or --as list", "hole_char=' ' or as_='list'"),
        (
            "--first-step 0 takes it, or --pairs changes it",
            "first_step=0 takes it, or pairs= changes it",
        ),
        ("--minimal takes time", "minimal=True takes time"),
        ("a1--b3 and x-n", "a1--b3 and x-n"),
    ]:
        assert respelled(flags) == keywords
