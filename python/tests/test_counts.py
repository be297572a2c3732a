"""Counts and comparisons, against published values and the command line's recorded answers."""

import csv
from functools import partial
from pathlib import Path

import pandas
import pytest

import destrier

DATA = Path(__file__).parents[2] / "tests" / "data"


def test_the_main_job_has_its_published_totals() -> None:
    counts = destrier.count()
    assert (counts.total, counts.closed, counts.cycles) == (6_637_920, 710_064, 9_862)
    assert counts.open == 6_637_920 - 710_064
    assert counts.reason is None


def test_rows_are_the_csv_with_numbers_for_numbers() -> None:
    counts, recorded = destrier.count("6x6"), DATA / "count-6x6.csv"
    assert counts.render("csv") == recorded.read_text()
    frame = pandas.DataFrame(counts.rows)
    pandas.testing.assert_frame_equal(frame, pandas.read_csv(recorded))
    assert frame["total"].max() == 524_486


def test_a_big_count_is_an_int() -> None:
    counts = destrier.count("3x48", by="board")
    assert counts.total == counts.rows[0]["total"] == 3622994975418038835735808


def test_a_count_may_have_more_digits_than_python_reads() -> None:
    # A king crosses each gap between columns twice: straight or crosswise.
    assert destrier.count("2x2000", piece="king", kind="closed", by="board").cycles == 2**1999
    assert destrier._native.read_rows(f"n\n1{'0' * 5000}\n") == [{"n": 10**5000}]


def test_what_was_not_asked_for_is_none() -> None:
    counts = destrier.count("5x6", kind="closed", start="a1", by="board")
    assert (counts.total, counts.open, counts.closed, counts.cycles) == (16, None, 16, None)
    assert counts.rows == [{"board": "5x6", "closed": 16, "cycles": None}]


def test_a_range_has_a_row_for_each_board_and_no_total() -> None:
    counts = destrier.count("3x4..8")
    assert [row["total"] for row in counts.rows] == [16, 0, 0, 104, 792]
    with pytest.raises(AttributeError, match="rows"):
        _ = counts.total


def test_every_engine_and_division_agrees() -> None:
    for engine in ("auto", "walk", "naive", "sweep"):
        rows = destrier.count("4x5", by="ends", engine=engine).rows
        assert sum(row["tours"] for row in rows) == 164


def test_distinct_tours_are_as_many_as_are_listed() -> None:
    assert destrier.count(kind="closed", distinct=True).cycles == 1245
    listed = [len(list(destrier.tours((3, cols), distinct=True))) for cols in range(4, 11)]
    assert [row["total"] for row in destrier.count("3x4..10", distinct=True).rows] == listed
    with pytest.raises(ValueError, match="leave out by="):
        destrier.count(distinct=True, by="start")


def test_a_count_of_zero_has_its_reason() -> None:
    assert destrier.count("3x3").reason == "from a3, for one: b2 cannot be reached"
    counts = destrier.count("5x5", start="b1")
    assert counts.total == 0
    assert counts.reason == destrier.solve("5x5", start="b1").reason


def test_a_comparison_has_the_recorded_figures() -> None:
    rows = destrier.compare("5x5").rows
    with (DATA / "compare-5x5.csv").open() as file:
        recorded = list(csv.DictReader(file))
    for row, known in zip(rows, recorded, strict=True):
        assert row == {name: type(row[name])(text) for name, text in known.items()}
    assert type(rows[0]["success_chance"]) is float


def test_a_comparison_takes_a_range_a_rule_and_trials() -> None:
    rows = destrier.compare("5..6", trials=10, seed=1, tie_break="pohl").rows
    assert [(row["board"], row["starts_with_tour"]) for row in rows] == [("5x5", 13), ("6x6", 36)]
    assert [row["trials"] for row in rows] == [130, 360]
    assert destrier.compare(5, order=[8, 7, 6, 5, 4, 3, 2, 1]) == destrier.compare(
        5, order=87654321
    )
    assert destrier.compare(5, order="87654321") != destrier.compare(5)


def test_a_sweep_that_does_not_fit_is_sent_to_a_scratch_folder(tmp_path: Path) -> None:
    wide = partial(destrier.count, 8, by="board", threads=1, memory="80M")
    with pytest.raises(ValueError, match="with scratch= it runs"):
        wide()
    (tmp_path / "file").touch()
    with pytest.raises(ValueError, match="is not a folder"):
        wide(scratch=tmp_path / "file")
    with pytest.raises(NotADirectoryError):
        wide(scratch=tmp_path / "file" / "folder")
    assert destrier.count("5x6", kind="closed", scratch=tmp_path).cycles == 8


def test_the_sums_of_a_pandas_table_are_exact() -> None:
    counts = destrier.count("6x14", kind="closed")
    assert counts.to_pandas()["closed"].sum() == counts.closed == 672960408486613770768
    small = destrier.count("3x4..6", start="a1").to_pandas()
    assert (small["total"].dtype, list(small["total"])) == ("int64", [2, 0, 0])
    assert small["cycles"].isna().all()
