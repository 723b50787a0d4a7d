"""The two commands: ``python -m book._tools.coursework build`` and ``… grade``."""

import argparse
import sys

from .build import build
from .grade import grade
from .limits import Limits
from .places import GRADERS, GRADES, MASTERS, SETS, CourseworkError, folder


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python -m book._tools.coursework")
    commands = top.add_subparsers(dest="command", required=True)

    building = commands.add_parser("build", help="make the graders and the student notebooks")
    building.add_argument("--masters", type=folder, default=MASTERS, help="the folder of masters")
    building.add_argument("--sets", type=folder, default=SETS, help="where student notebooks go")
    building.add_argument("--graders", type=folder, default=GRADERS, help="where graders go")

    grading = commands.add_parser("grade", help="grade a folder of notebooks; runs their code")
    grading.add_argument("set", type=int, help="the number of the problem set")
    grading.add_argument("submissions", type=folder, help="a folder of files named ID.ipynb")
    grading.add_argument("--out", type=folder, help="by default, _build/grades/set-N")
    grading.add_argument("--graders", type=folder, default=GRADERS, help="where build put them")
    grading.add_argument("--seconds", type=float, default=Limits.seconds, help="for one notebook")
    grading.add_argument("--gigabytes", type=float, default=Limits.gigabytes, help="likewise")
    return top


def main() -> None:
    options = parser().parse_args()
    try:
        if options.command == "build":
            build(options.masters, options.sets, options.graders)
        else:
            name, limits = f"set-{options.set}", Limits(options.seconds, options.gigabytes)
            grade(options.graders / name, options.submissions, options.out or GRADES / name, limits)
    except CourseworkError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
