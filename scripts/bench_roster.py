"""What a roster battle costs in battles of bench/yardstick.rs, both measured in one run. It prints the manual's table.

cargo build --release && python3 scripts/bench_roster.py
"""

import statistics
import tempfile
from pathlib import Path

from bench_arena import SANDTABLE, build_yardstick, run

ROUNDS = 9
YARDSTICK_BATTLES = 10_000
#: A label, the units a side, the battles that take about a third of a second, and the flags.
CASES = [
    ("AVX2", 20, 4000, "--isa avx2"),
    ("AVX2", 200, 100, "--isa avx2"),
    ("AVX2", 2000, 1, "--isa avx2"),
    ("AVX2, slingers kite and lancers dive", 20, 2000, "--isa avx2 --set slinger.stance=kite --set lancer.stance=dive"),
    ("AVX2, dice for damage", 20, 2000, "--isa avx2 --set weapons.main.damage=attack+1d4"),
    ("SSE4.2", 20, 3000, "--isa sse4.2"),
    ("portable", 20, 3000, "--isa portable"),
    ("reference engine", 20, 50, "--engine reference"),
]


def row(yardstick: Path, label: str, units: int, battles: int, flags: str) -> str:
    command = [SANDTABLE, "bench", "roster", "--json", "--units", units, "--battles", battles, *flags.split()]
    rates = [
        (
            run(*command)["sizes"][0]["battles_per_second"],
            run(yardstick, YARDSTICK_BATTLES, 16, 0)["battles_per_second"],
        )
        for _ in range(ROUNDS)
    ]
    rate = statistics.median(ours for ours, _ in rates)
    costs = sorted(theirs / ours for ours, theirs in rates)
    spread = f"{costs[0]:,.1f} to {costs[-1]:,.1f}"
    return f"| {label} | {units} | {rate:,.1f} | {statistics.median(costs):,.1f} | {spread} |"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        yardstick = build_yardstick(folder)
        print("| engine | units a side | battles a second | yardstick battles | range |\n|---|--:|--:|--:|--:|")
        for case in CASES:
            print(row(yardstick, *case), flush=True)


if __name__ == "__main__":
    main()
