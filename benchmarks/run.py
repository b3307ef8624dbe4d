"""Time the public API against its peers: one thread, interleaved, at equal accuracy."""

import time
import tracemalloc
import warnings
from collections.abc import Callable

import numpy as np
from cases import CASES, SCALING, Case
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
    for make in CASES:
        compare(make())
    print("\n| Work, 5,000 → 50,000 rows | Time | Memory |\n|---|---|---|")
    for name, make_work in SCALING.items():
        small, large = make_work(5_000), make_work(50_000)
        growth = np.median([seconds(large) / seconds(small) for _ in range(7)])
        print(f"| {name} | {growth:.1f}× | {peak_bytes(large) / peak_bytes(small):.1f}× |")


if __name__ == "__main__":
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        main()
        report_repaint()
