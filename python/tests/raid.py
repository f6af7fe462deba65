"""A simulator that misbehaves when told to: `raid.py FAULT [AFTER_BATTLES]`. The hero wins 300 / (300 + hp)."""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

DESCRIPTION = {
    "version": os.environ.get("RAID_VERSION", "1"),
    "parameters": {"boss.hp": 300, "boss.rage": 1.5},
    "metrics": {"win": "share", "turns": "amount"},
}


def play(parameters, seed):
    dice = random.Random(seed)
    return {"win": dice.random() < 300 / (300 + parameters["boss.hp"]), "turns": dice.randint(1, 20)}


def misbehave(fault, parameters, seeds):
    results = [play(parameters, seed) for seed in seeds]
    if fault == "crash":
        print("half a li", end="", flush=True)
        os._exit(3)
    elif fault == "hang":
        Path("hanging").touch()
        time.sleep(600)
    elif fault == "chatter":
        print("Loading \x1b[31mlevel")
    elif fault == "twice":
        print(json.dumps({"results": results}))
    elif fault == "few":
        results.pop()
    elif fault == "seedless":
        results = [play(parameters, 0) for _ in seeds]
    elif fault == "unseeded":
        results = [play(parameters, None) for _ in seeds]
    elif fault == "by_process":
        results = [play(parameters, seed + os.getpid()) for seed in seeds]
    elif fault == "slow":
        time.sleep(0.0002 * len(seeds))
    elif fault.startswith("{"):
        results[-1] = json.loads(fault)
    return results


def main(fault="", after=0):
    helper = subprocess.Popen(["sleep", "600"], stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    with open("pids", "a") as pids:
        print(os.getpid(), helper.pid, file=pids)
    played = 0
    for line in sys.stdin:
        request = json.loads(line)
        if "describe" in request:
            print(json.dumps(DESCRIPTION), flush=True)
            continue
        played += len(request["seeds"])
        results = misbehave(fault if played > int(after) else "", request["parameters"], request["seeds"])
        with open("played", "a") as log:
            print(len(results), file=log)
        print(json.dumps({"results": results}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
