"""What the bindings cost. Run it with a release wheel installed. Every run checks its answer."""

import time
from collections.abc import Callable
from statistics import median

import destrier


def measure(name: str, job: Callable[[], int], answer: int, runs: int) -> None:
    walls, cpus = [], []
    for _ in range(runs):
        wall, cpu = time.perf_counter(), time.process_time()
        assert job() == answer
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (time.process_time() - cpu))
    print(f"{name:<28}{min(walls):>12.2f}{median(walls):>12.2f}{median(cpus):>12.2f}")


def main() -> None:
    print(f"{'milliseconds':<28}{'least wall':>12}{'median wall':>12}{'median CPU':>12}")
    # One square needs no search, so this is all that a call from Python adds.
    measure('count("1x1")', lambda: destrier.count("1x1").total, 1, 1000)
    measure("count()", lambda: destrier.count().total, 6_637_920, 100)
    measure("count(threads=1)", lambda: destrier.count(threads=1).total, 6_637_920, 100)
    measure("all 6,637,920 of tours()", lambda: sum(1 for _ in destrier.tours()), 6_637_920, 3)


if __name__ == "__main__":
    main()
