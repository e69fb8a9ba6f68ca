#!/usr/bin/env python3
"""How often, and how fast, `pipescope schedule` proves its order best: schedule.py BINARY

The blocks are the recorded reference loops of 15 to 25 instructions, on the in-order models.
"""

import json
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

MODELS = {"aarch64": ["cortex-a55", "cortex-a510"], "riscv64": ["sifive-u74", "spacemit-x60"], "arm": ["cortex-m55"]}
MOST_BLOCKS = 30


def blocks(isa: str) -> list[str]:
    text = (Path(__file__).parents[1] / "reference" / isa / "loops.s").read_text()
    regions = re.findall(r"LLVM-MCA-BEGIN.*\n((?s:.*?)).*LLVM-MCA-END", text)
    return [region for region in regions if 15 <= len(re.findall(r"^\s+[a-z]", region, re.M)) <= 25][:MOST_BLOCKS]


def measure(binary: str, model: str, block: str, iterations: int) -> tuple[bool, float, float] | None:
    if iterations == 1:
        # Without its label it is no loop.
        block = re.sub(r"^\S+:.*\n", "", block, flags=re.M)
    command = [binary, "schedule", "-", "--model", model, "--no-alias", "--iterations", str(iterations), "--json"]
    start = time.perf_counter()
    done = subprocess.run(command, input=block, capture_output=True, text=True)
    if done.returncode:
        return None
    report = json.loads(done.stdout)
    figure = report["after"]["cycles" if iterations == 1 else "cycles_per_iteration"]
    return report["proven_optimal"], time.perf_counter() - start, figure / report["lower_bound"] - 1


for iterations, kind in [(1, "blocks"), (100, "loops")]:
    runs = [measure(sys.argv[1], model, block, iterations) for isa in MODELS for model in MODELS[isa] for block in blocks(isa)]
    proven, seconds, gaps = zip(*filter(None, runs))
    quick = sum(is_proven and took < 1 for is_proven, took in zip(proven, seconds))
    left = [gap for is_proven, gap in zip(proven, gaps) if not is_proven] or [0]
    print(f"{len(proven)} {kind}: {sum(proven)} proven, {quick} within a second; median {statistics.median(seconds):.2f} s, "
          f"longest {max(seconds):.2f} s; the others are a median of {statistics.median(left):.1%} above their bound")
