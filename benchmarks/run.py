"""Time the public API against its peers: one thread, interleaved, at equal accuracy."""

import time
import tracemalloc
import warnings
from collections.abc import Callable

import numpy as np
import tables
from cases import CASES, SCALING, Case
from page import report_page
from repaint import report_repaint
from threadpoolctl import threadpool_limits


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(case: Case) -> None:
    """Print the median, over rounds, of each peer's time divided by ours in the same round."""
    ours = case.ours()
    excess = {peer.name: case.excess(peer.work(), ours) for peer in case.peers}
    rounds = [
        [seconds(case.ours), *(seconds(peer.work) for peer in case.peers)]
        for _ in range(case.rounds)
    ]
    times = np.array(rounds)
    for column, peer in enumerate(case.peers, start=1):
        ratio = np.median(times[:, column] / times[:, 0])
        verdict = "met" if ratio >= peer.target else "MISSED"
        print(
            f"| {case.name} | {peer.name} | {1e3 * np.median(times[:, 0]):.1f} ms | {ratio:.1f}× "
            f"| {peer.target:g}×, {verdict} | {excess[peer.name]} |",
            flush=True,
        )


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main() -> None:
    print(
        "| Work | Peer | Ours | Peer ÷ ours | Target | Peer's cost above ours |\n"
        + "|---" * 6
        + "|"
    )
    for make in [*CASES, *tables.CASES]:
        if case := make():
            compare(case)
    print("\n| Work | 5,000 → 50,000 rows | 50,000 → 500,000 rows |\n|---|---|---|")
    for name, make_work in SCALING.items():
        works = [make_work(rows) for rows in (5_000, 50_000, 500_000)]
        times = np.median([[seconds(work) for work in works] for _ in range(3)], axis=0)
        sizes = [peak_bytes(work) for work in works]
        growth = (
            f"time {times[k + 1] / times[k]:.1f}×, memory {sizes[k + 1] / sizes[k]:.1f}×"
            for k in (0, 1)
        )
        print(f"| {name} | {' | '.join(growth)} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        main()
        report_repaint()
        report_page()
