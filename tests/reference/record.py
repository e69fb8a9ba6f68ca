#!/usr/bin/env python3
"""Record llvm-mca 22's answers for compare.rs, which runs without LLVM. Needs Debian's llvm-22 and clang-22.

Writes loops.s, totals.txt (each loop's cycles for 100 iterations, on every model that llvm-mca runs it on)
and timelines.txt (dispatch, issue, finish and retirement in the fourth iteration, on five of them).
"""

import json
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
MODELS = sorted(path.stem for path in (HERE / "../../models/aarch64").glob("*.toml"))
TIMELINE_MODELS = ["olympus", "neoverse-v2", "neoverse-n1", "cortex-a55", "cortex-a510"]
ITERATION = 3
LONGEST = 24


def compiled_loops() -> list[str]:
    loops = set()
    for flags in (["-O3", "-ffast-math", "-mcpu=olympus"], ["-O2", "-mcpu=cortex-a55"]):
        command = ["clang-22", "--target=aarch64", "-fno-math-errno", *flags, "-S", "-o-", HERE / "kernels.c"]
        listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        for _, body in re.findall(r"^(\.L\w+):.*\n(?://.*\n| +//.*\n)*((?:\t\w.*\n)*?\t\w.*\1\n)", listing, re.M):
            if body.count("\n") <= LONGEST:
                loops.add(re.sub(r"\.LBB\w+", ".Lloop", re.sub(r" *//.*", "", body)).replace("\t", " "))
    return sorted(loops)


def mca(model: str, loop: str) -> dict | None:
    command = ["llvm-mca-22", "-mtriple=aarch64", f"-mcpu={model}", "-json", "-timeline", "-timeline-max-cycles=0"]
    done = subprocess.run(command, input=loop, capture_output=True, text=True)
    return None if done.returncode else json.loads(done.stdout)["CodeRegions"][0]


def main() -> None:
    loops = dict(re.findall(r"BEGIN (\S+)\n(.*?)// LLVM-MCA-END", (HERE / "corner-cases.s").read_text(), re.S))
    loops |= {f"compiled-{number}": loop for number, loop in enumerate(compiled_loops())}
    totals, timelines = ["loop " + " ".join(MODELS)], []
    for name, loop in loops.items():
        regions = {model: mca(model, loop) for model in MODELS}
        totals.append(" ".join([name, *(str(r["SummaryView"]["TotalCycles"]) if r else "-" for r in regions.values())]))
        for model in filter(regions.get, TIMELINE_MODELS):
            length = loop.count("\n")
            rows = regions[model]["TimelineView"]["TimelineInfo"][ITERATION * length :][:length]
            stages = (",".join(str(row[f"Cycle{stage}"]) for stage in ("Dispatched", "Issued", "Executed", "Retired")) for row in rows)
            timelines.append(" ".join([name, model, *stages]))
    (HERE / "loops.s").write_text("".join(f"// LLVM-MCA-BEGIN {name}\n{loop}// LLVM-MCA-END\n" for name, loop in loops.items()))
    (HERE / "totals.txt").write_text("\n".join(totals) + "\n")
    (HERE / "timelines.txt").write_text("\n".join(timelines) + "\n")


if __name__ == "__main__":
    main()
