"""Run a command within limits on time and memory. This guards against accidents, not attacks."""

import contextlib
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Limits:
    seconds: float = 300
    gigabytes: float = 2


def run_within(limits: Limits, command: list[str], folder: Path, env: dict[str, str]) -> str:
    """Run ``command`` in ``folder``. Return the limit that stopped it, in words, or ""."""
    quiet = subprocess.DEVNULL
    process = psutil.Popen(command, cwd=folder, env=env, stdin=quiet, stdout=quiet, stderr=quiet)
    deadline = time.monotonic() + limits.seconds
    family = {process}  # a kernel leaves its parent's process group, so we keep track ourselves
    try:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family.update(process.children(recursive=True))
            if time.monotonic() > deadline:
                return f"it ran for more than {limits.seconds:g} seconds"
            if sum(map(memory, family)) > limits.gigabytes * 1e9:
                return f"it used more than {limits.gigabytes:g} GB of memory"
            time.sleep(0.2)
        return ""
    finally:
        for member in family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        process.wait()


def memory(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:  # it has ended
        return 0
