"""Times the lab on a simulator that does nothing, for the table in docs/performance.md. It needs a release build."""

import shlex
import statistics
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
SIMULATOR = ROOT / "target/trivial_simulator"
ROUNDS = 5
#: Each question, with the battles that it plays.
QUESTIONS = {
    "sweep --vary boss.hp=300 --battles 2000000": 2_000_000,
    "sweep --vary boss.hp=1..1000": 400_000,
    "compare --set boss.hp=320 --battles 1000000": 2_000_000,
}


def seconds(question: str, threads: int) -> float:
    flags = ["--simulator", shlex.quote(str(SIMULATOR)), "--threads", str(threads), "--json"]
    start = time.perf_counter()
    subprocess.run([ROOT / "target/release/sandtable", *question.split(), *flags], check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    subprocess.run(["rustc", "-O", "--edition=2024", ROOT / "bench/trivial_simulator.rs", "-o", SIMULATOR], check=True)
    print("| Question | One thread | Two threads |\n|---|--:|--:|")
    for question, battles in QUESTIONS.items():
        times = [statistics.median(seconds(question, threads) for _ in range(ROUNDS)) for threads in (1, 2)]
        print(f"| `{question}` |", " | ".join(f"{each / battles * 1e6:.2f} µs" for each in times), "|")


if __name__ == "__main__":
    main()
