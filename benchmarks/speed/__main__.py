"""Times Isoline beside its peers and through each interface, and prints Markdown tables. The tables are synthetic."""

import argparse
import compileall
import os
import secrets
import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np

import isoline

PARTS = {"grids": "peers", "others": "peers", "interfaces": "interfaces", "scale": "scale"}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="Run this part alone. Repeat for more.")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="By default, new tables each time.")
    parser.add_argument("--llama", metavar="ADDRESS", help="A llama.cpp server, to count the prompts' tokens.")
    asked = parser.parse_args()
    print(f"Seed {asked.seed}, {os.cpu_count()} cores")
    # As pip does on installing, and has done for the peers.
    compileall.compile_dir(Path(isoline.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        # Nothing of the user's is read or changed, and no LLM is called.
        os.environ.update(ISOLINE_HOME=f"{folder}/home", ISOLINE_CACHE=f"{folder}/cache", ISOLINE_LLM="")
        for part in asked.only or PARTS:
            getattr(import_module(f"benchmarks.speed.{PARTS[part]}"), part)(
                np.random.default_rng(asked.seed), Path(folder)
            )
        if asked.llama:
            import_module("benchmarks.speed.prompts").prompts(asked.llama)
