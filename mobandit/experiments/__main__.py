"""The command ``python -m mobandit.experiments``."""

import argparse
import multiprocessing
import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from mobandit import checks
from mobandit.experiments import FIGURES, FULL, Scale, draw, summary
from mobandit.experiments.runner import one_by_one, prepare_worker


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        "python -m mobandit.experiments",
        description="Rerun experiments, and write a picture and a CSV for each figure.",
    )
    add = parser.add_argument
    add("figures", nargs="*", metavar="figure", help=f"any of {', '.join(FIGURES)}; default all")
    add("--out", type=Path, default="_build/experiments", metavar="DIR", help="default %(default)s")
    add("--store", action="store_true", help="also rewrite the summary inside the package")
    for name, default in asdict(FULL).items():
        add(f"--{name}", type=int, default=default, metavar="N", help="default %(default)s")
    options = parser.parse_args(arguments)
    figures = list(dict.fromkeys(options.figures or FIGURES))
    try:
        for figure in figures:
            checks.choice("figure", figure, FIGURES)
        scale = Scale(options.instances, options.repeats, options.horizon)
        if options.store and (scale != FULL or set(figures) != set(FIGURES)):
            raise ValueError("--store needs every figure at full scale. Give it no other choices.")
        options.out.mkdir(parents=True, exist_ok=True)
    except (ValueError, OSError) as error:
        parser.error(str(error))

    print(f"Running {', '.join(figures)} at {scale}.", flush=True)
    # The workers inherit these: one thread each, and no progress bars drawn over one another.
    os.environ.update(OMP_NUM_THREADS="1", TQDM_DISABLE="1")
    workers = min(4, os.cpu_count() or 1)  # each can hold most of a gigabyte
    try:
        with multiprocessing.get_context("spawn").Pool(workers, prepare_worker) as pool:
            for figure, table in one_by_one(figures, scale, pool):
                stem = options.out / f"figure-{figure}"
                summary.write(summary.rows_of(figure, table), Path(f"{stem}.csv"))
                draw(figure, table).savefig(f"{stem}.png")
                figures.remove(figure)
                print(f"Wrote {stem}.png and .csv", flush=True)
    except KeyboardInterrupt:
        parser.exit(130, f"\nStopped. These are still to run: {' '.join(figures)}\n")
    if options.store:
        summary.write(summary.summarize(table), summary.PATH)
        print(f"Wrote {summary.PATH}")


if __name__ == "__main__":
    main()
