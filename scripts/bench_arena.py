"""The arena's speed as a ratio to bench/yardstick.rs, both measured in one run. It prints docs/performance.md's table.

cargo build --release && python3 scripts/bench_arena.py
"""

import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
SANDTABLE = os.environ.get("SANDTABLE", str(ROOT / "target/release/sandtable"))
ROUNDS = 5
#: For each number of units, the battles that take the yardstick and the engine about half a second.
BATTLES = {
    6: (100_000, 2_000_000),
    16: (20_000, 600_000),
    17: (16_000, 200_000),
    32: (6_000, 50_000),
    64: (2_500, 20_000),
    128: (1_000, 8_000),
}
AVX2 = "--isa avx2"
EDITS = "--set marine.hp=50 --set tank.aoe=2 --set wraith.vision=6 --set turret.range=2"
CASES = [
    ("AVX2", 16, AVX2),
    ("AVX2", 6, AVX2),
    *[("AVX2", units, AVX2) for units in (17, 32, 64, 128)],
    ("AVX2, edited kinds", 16, f"{AVX2} {EDITS}"),
    ("AVX2, armor and cooldown", 16, f"{AVX2} --set tank.armor=1 --set marine.cooldown=1"),
    ("AVX2, HP above 255", 16, f"{AVX2} --set turret.hp=300"),
    ("AVX2, two threads", 16, f"{AVX2} --threads 2"),
    ("AVX-512", 16, "--isa avx512"),
    ("SSE4.2", 16, "--isa sse4.2"),
    ("portable", 16, "--isa portable"),
    ("reference engine", 16, "--engine reference"),
]
COPIED = ["marine", "tank", "wraith", "turret", "mine", "smart_mine"]


def kinds(count: int) -> str:
    """Flags that give a royale this many kinds, as copies of its own six."""
    return " ".join(f"--set copy{index}.like={COPIED[index % 6]}" for index in range(count - 6))


def marine_range(tiles: int) -> str:
    return f"--set marine.vision={tiles} --set marine.range={tiles}"


#: Each is a step from one rule set to another, most of them across a limit of the lane kernel.
STEPS = [
    ("From 16 kinds to 17", kinds(16), kinds(17)),
    ("From 128 kinds to 129", kinds(128), kinds(129)),
    ("From a range of 7 to 8", marine_range(7), marine_range(8)),
    ("From a range of 10 to 11", marine_range(10), marine_range(11)),
    ("From a board 127 wide to 128", "--set width=127", "--set width=128"),
    ("Wraiths that lead", "", "--set wraith.leads=true"),
    ("A ring every 8 frames", "", "--set ring_every=8"),
]


def run(*words: object) -> Any:
    return json.loads(subprocess.run(list(map(str, words)), capture_output=True, check=True).stdout)


def bench(battles: int, units: int, flags: str) -> Any:
    threads = [] if "--threads" in flags else ["--threads", 1]
    return run(SANDTABLE, "bench", "arena", "--json", "--battles", battles, "--units", units, *threads, *flags.split())


def row(yardstick: Path, label: str, units: int, flags: str) -> str:
    few, many = BATTLES[units]
    try:
        checksum = bench(few, units, flags)["checksum"]
    except subprocess.CalledProcessError:
        return f"| {label} | {units} | not on this CPU | | |"
    if "--set" not in flags and checksum != run(yardstick, few, units, 0)["checksum"]:
        raise SystemExit(f"{label}: the checksum is not the yardstick's")
    battles = few if "reference" in flags or "portable" in flags else many
    rates = [
        (bench(battles, units, flags)["battles_per_second"], run(yardstick, few, units, 0)["battles_per_second"])
        for _ in range(ROUNDS)
    ]
    ours, theirs = (statistics.median(side) for side in zip(*rates, strict=True))
    ratio = statistics.median(ours / theirs for ours, theirs in rates)
    return f"| {label} | {units} | {round(ours, -2):,.0f} | {round(theirs, -2):,.0f} | {ratio:.1f} |"


def step_row(label: str, before: str, after: str) -> str:
    def rate(flags: str) -> float:
        return float(bench(40_000, 16, f"{AVX2} {flags}")["battles_per_second"])

    return f"| {label} | {statistics.median(rate(before) / rate(after) for _ in range(ROUNDS)):.1f} |"


def matchups_share(battles: int) -> float:
    """The whole command's rate over that of `bench`."""
    start = time.perf_counter()
    run(SANDTABLE, "matchups", "--json", "--threads", 1, "--battles", battles)
    rate = battles / (time.perf_counter() - start)
    return float(rate / bench(battles, 16, "")["battles_per_second"])


def build_yardstick(folder: str) -> Path:
    yardstick = Path(folder, "yardstick")
    source = ROOT / "bench/yardstick.rs"
    subprocess.run(["rustc", "-C", "opt-level=3", "--edition", "2021", source, "-o", yardstick], check=True)
    return yardstick


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        yardstick = build_yardstick(folder)
        print("| engine | units | battles a second | yardstick | ratio |\n|---|--:|--:|--:|--:|")
        for case in CASES:
            print(row(yardstick, *case), flush=True)
    print("\n| step | times as long |\n|---|--:|")
    for step in STEPS:
        print(step_row(*step), flush=True)
    share = statistics.median(matchups_share(2_000_000) for _ in range(3))
    print(f"\nmatchups at 2,000,000 battles runs at {share:.0%} of the rate of bench.")


if __name__ == "__main__":
    main()
