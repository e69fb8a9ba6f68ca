#!/usr/bin/env python3
"""Whole-process speed of `analyze` beside llvm-mca 22, and of `gpu` beside GPGPU-Sim's recorded time: processes.py BINARY"""

import json
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

TESTS = Path(__file__).parents[1]
MODELS = {"olympus": "aarch64", "cortex-a55": "aarch64", "znver4": "x86-64"}
GOALS = {100: 2, 10_000: 10}
LOOPS = 8
# The median of three runs of its simulation loop, on one thread of the same kind of machine as docs/speed.md names.
GPGPU_SIM_SECONDS = 6.49


def timed(command: list[str], source: str, runs: int) -> tuple[float, dict] | None:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(command, input=source, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        if done.returncode:
            return None
    return statistics.median(times), json.loads(done.stdout)


def loops(isa: str) -> list[str]:
    """Compiled loops, spread evenly from the shortest to the longest."""
    text = (TESTS / "reference" / isa / "loops.s").read_text()
    found = sorted(re.findall(r"LLVM-MCA-BEGIN compiled.*\n((?s:.*?)).*LLVM-MCA-END", text), key=len)
    return [found[(2 * part + 1) * len(found) // (2 * LOOPS)] for part in range(LOOPS)]


def beside_llvm_mca(binary: str, model: str, iterations: int) -> str:
    ours = [binary, "analyze", "-", "-m", model, "--assume", "llvm-mca", f"--iterations={iterations}", "--json"]
    theirs = ["llvm-mca-22", f"-mtriple={MODELS[model].replace('-', '_')}", f"-mcpu={model}", f"-iterations={iterations}", "-json"]
    pairs = [pair for loop in loops(MODELS[model]) if all(pair := (timed(ours, loop, 5), timed(theirs, loop, 3)))]
    for (_, report), (_, reference) in pairs:
        assert report["regions"][0]["cycles"] == reference["CodeRegions"][0]["SummaryView"]["TotalCycles"]
    mine, other = (statistics.geometric_mean(seconds for seconds, _ in side) * 1000 for side in zip(*pairs))
    return f"{len(pairs)} loops: {mine:.1f} ms, llvm-mca {other:.1f} ms, {other / mine:.1f}x (goal {GOALS[iterations]}x)"


def beside_gpgpu_sim(binary: str) -> str:
    launch = "--grid 1 --block 1024 --arg buf:u32:1024:zero --arg u32:500"
    command = [binary, *f"gpu - -m v100 --assume gpgpu-sim --set gpgpu_perfect_mem=1 --set gpgpu_cache:dl1=none {launch} --json".split()]
    seconds, report = timed(command, (TESTS / "gpgpu-sim/kernels/speed.ptx").read_text(), 9)
    assert report["cycles"] == 69_601
    rate = report["warp_instructions"] / seconds / 1e6
    return f"{seconds * 1000:.0f} ms, {rate:.1f} million warp instructions a second, {GPGPU_SIM_SECONDS / seconds:.0f}x (goal 50x)"


for model in MODELS:
    for iterations in GOALS:
        print(f"{model}, {iterations} iterations, {beside_llvm_mca(sys.argv[1], model, iterations)}", flush=True)
print(f"GPGPU-Sim's speed case: {beside_gpgpu_sim(sys.argv[1])}")
