#!/usr/bin/env python3
"""Whole-process time of `pipescope analyze` beside llvm-mca 22, on every tenth recorded loop: speed.py BINARY."""

import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

LOOPS = re.findall(r"BEGIN compiled-\d*0\n(.*?)//", (Path(__file__).parent / "reference/loops.s").read_text(), re.S)


def seconds(command: list[str], loop: str) -> float | None:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        if subprocess.run(command, input=loop, capture_output=True, text=True).returncode:
            return None
        times.append(time.perf_counter() - start)
    return statistics.median(times)


for model in ("olympus", "cortex-a55"):
    for iterations in (100, 10_000):
        ours = [sys.argv[1], "analyze", "-", "-m", model, "--assume", "llvm-mca", f"--iterations={iterations}", "--json"]
        theirs = ["llvm-mca-22", "-mtriple=aarch64", f"-mcpu={model}", f"-iterations={iterations}", "-json"]
        pairs = [pair for loop in LOOPS if all(pair := (seconds(ours, loop), seconds(theirs, loop)))]
        mine, other = (statistics.geometric_mean(times) * 1000 for times in zip(*pairs))
        print(f"{model}, {iterations} iterations, {len(pairs)} loops: {mine:.1f} ms, llvm-mca {other:.1f} ms, {other / mine:.1f}x")
