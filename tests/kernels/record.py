#!/usr/bin/env python3
"""Compile kernels.cu to PTX with clang-22 and nvcc, and run its probes on the host, for compare.rs."""

import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
CLANG = ["clang-22", "-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_70", "--cuda-feature=+ptx70",
         "-nocudainc", "-nocudalib", "-ffp-contract=off", "-S"]


def run(*command: str) -> bytes:
    return subprocess.run(command, cwd=HERE, check=True, stdout=subprocess.PIPE).stdout


run(*CLANG, "-O3", "kernels.cu", "-o", "clang.ptx")
run(*CLANG, "-O0", "kernels.cu", "-o", "clang-O0.ptx")
run("nvcc", "-arch=sm_70", "-Wno-deprecated-gpu-targets", "--fmad=false", "-ptx", "kernels.cu", "-o", "nvcc.ptx")
with tempfile.TemporaryDirectory() as folder:
    run("clang++-22", "-x", "c++", "-O1", "-ffp-contract=off", "kernels.cu", "-o", f"{folder}/host")
    (HERE / "host.txt").write_bytes(run(f"{folder}/host"))
