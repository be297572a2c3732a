"""Threads, processes, signals and limits. A search that should be stopped would run for days."""

import multiprocessing
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from threading import Event, Timer

import pytest

import destrier

endless_count = partial(destrier.count, 8, engine="naive")
endless_puzzle = partial(destrier.puzzle, 16, minimal=True, seed=1)

ENDLESS: list[Callable[..., object]] = [
    endless_count,
    partial(destrier.sample, 8, n=10**9),
    partial(destrier.compare, 60, trials=10**9),
    lambda **keywords: sum(1 for _ in destrier.tours(8, **keywords)),
]

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it forks, or reads /proc")


class EnoughError(Exception):
    pass


@contextmanager
def a_count_in_another_thread() -> Iterator[None]:
    has_begun, should_end = Event(), Event()

    def progress(_share: float) -> None:
        has_begun.set()
        if should_end.is_set():
            raise EnoughError

    with ThreadPoolExecutor() as executor:
        outcome = executor.submit(endless_count, progress=progress)
        try:
            assert has_begun.wait(60)
            yield
        finally:
            should_end.set()
        assert isinstance(outcome.exception(), EnoughError)


@pytest.mark.parametrize("search", ENDLESS)
def test_a_time_limit_is_a_timeout(search: Callable[..., object]) -> None:
    with pytest.raises(TimeoutError, match="time_limit="):
        search(time_limit=0.05)


def test_a_puzzle_that_runs_out_of_time_is_given_as_it_stands() -> None:
    with pytest.warns(UserWarning, match="more clues than it needs"):
        puzzle = endless_puzzle(time_limit=0.5)
    assert not puzzle.is_minimal
    assert destrier.check(puzzle.solution, clues=puzzle).passes


def test_a_time_limit_may_be_written_in_several_ways() -> None:
    for limit in (1e-9, timedelta(microseconds=1), "1ns"):
        with pytest.raises(TimeoutError):
            destrier.solve(500, kind="closed", time_limit=limit)
    with pytest.raises(TimeoutError):
        destrier.hint(100, played="a1", time_limit=1e-9)
    assert destrier.solve(time_limit=float("inf")) == destrier.solve(time_limit=None)


@pytest.mark.parametrize("search", [*ENDLESS, endless_puzzle])
def test_ctrl_c_stops_a_search(search: Callable[..., object]) -> None:
    # The handler is set here since a job in a shell's background ignores the signal.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = Timer(0.2, signal.raise_signal, [signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        search(time_limit=60)
    timer.join()
    signal.signal(signal.SIGINT, usual)
    assert destrier.count(5).total == 1728


@pytest.mark.parametrize("search", [*ENDLESS, endless_puzzle])
def test_progress_may_call_the_library_and_stop_a_search(search: Callable[..., object]) -> None:
    def progress(share: float) -> None:
        assert 0 <= share < 1
        raise EnoughError(destrier.count(5).total)

    with pytest.raises(EnoughError, match="1728"):
        search(progress=progress)


def test_progress_rises_to_one() -> None:
    for search in (destrier.count, lambda progress: list(destrier.tours(5, progress=progress))):
        shares: list[float] = []
        search(progress=shares.append)
        assert (shares, shares[-1]) == (sorted(shares), 1)


def test_answers_do_not_depend_on_threads_or_memory() -> None:
    assert destrier.count("5x6", threads=1) == destrier.count("5x6", threads=3, memory="64M")
    assert list(destrier.tours(5, threads=1)) == list(destrier.tours(5, threads=3))
    with pytest.raises(ValueError, match="may use"):
        destrier.count(7, engine="sweep", memory=16 << 20)


def test_beside_another_search_a_small_one_runs_and_a_large_one_waits() -> None:
    with a_count_in_another_thread():
        assert destrier.count("5x8").total == 18_061_054 * 2
        assert destrier.puzzle(12, seed=1).solution
        with pytest.raises(TimeoutError):
            destrier.count(12, time_limit=0.3)
    with pytest.raises(ValueError, match="needs"):
        destrier.count(12)


@on_linux
def test_dropping_an_iterator_ends_its_threads() -> None:
    tours = destrier.tours(8, threads=5)
    next(tours)
    threads = set(Path("/proc/self/task").iterdir())
    del tours
    # A thread that has been joined may linger in /proc for a moment.
    deadline = time.monotonic() + 60
    while sum(not thread.exists() for thread in threads) < 5:
        assert time.monotonic() < deadline


def test_python_exits_with_searches_under_way() -> None:
    script = """if True:
        import destrier, threading
        begun, tours = threading.Event(), destrier.tours(8)
        count = lambda: destrier.count(8, engine="naive", progress=lambda _: begun.set())
        threading.Thread(target=count, daemon=True).start()
        print(next(tours).start, begun.wait())
    """
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (run.returncode, run.stdout.split(), run.stderr) == (0, [b"a8", b"True"], b"")


@pytest.mark.parametrize("method", [pytest.param("fork", marks=on_linux), "spawn"])
def test_other_processes_answer_after_this_one_has(method: str) -> None:
    boards = ["3x4", "5x5", "5x6"]
    here = [destrier.count(board) for board in boards]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(destrier.count, boards).get(60) == here


@on_linux
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_leaves_the_searches_of_its_parent_behind() -> None:
    begun, unbegun = destrier.tours(8), destrier.tours(5)
    next(begun)

    def child() -> None:
        with pytest.raises(RuntimeError, match="fork"):
            list(begun)
        assert len(list(unbegun)) == 1728
        with pytest.raises(ValueError, match="needs"):
            destrier.count(12)

    with a_count_in_another_thread():
        process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
        process.start()
        process.join(60)
    assert process.exitcode == 0
    assert next(begun).is_tour


def test_every_answer_survives_pickling() -> None:
    answers = [
        destrier.count("3x48"),
        destrier.count("3x4..9"),
        destrier.compare(5),
        destrier.solve(5, piece="king", wrap="cols", holes="a1"),
        destrier.solve(9, kind="closed"),
        destrier.sample(5, n=3),
        destrier.puzzle(5),
        destrier.solve(clues=destrier.puzzle(5)),
        destrier.hint(5, played="a1"),
        destrier.check("a1 b3 b4"),
    ]
    for answer in answers:
        copy = pickle.loads(pickle.dumps(answer))
        assert (copy, copy._repr_svg_()) == (answer, answer._repr_svg_())
        fields = [name for name in vars(answer) if not name.startswith("_")]
        assert all(getattr(copy, name) == getattr(answer, name) for name in fields)
