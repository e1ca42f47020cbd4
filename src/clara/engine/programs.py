"""Finding a program, or installing conda-forge's build of it into the user's cache."""

import asyncio
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from clara.errors import ClaraError

log = logging.getLogger(__name__)


def program(name: str, package: str, *, from_path: bool = True, cache: Path | None = None) -> Path:
    """`package` is a conda match spec, such as `temporalio-cli >=1.7`."""
    if from_path and (found := shutil.which(name)):
        return Path(found)
    cache = cache or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "clara"
    prefix = cache / package.split()[0]
    installed = prefix / ".installed"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not installed.exists():
            # A warning, so that it shows in commands that set up no logging.
            log.warning("Installing %s from conda-forge into %s ...", package, prefix)
            # In a process of its own, because rattler's threads can crash an interpreter as it exits.
            run = subprocess.run(
                [sys.executable, "-m", __name__, package, prefix], capture_output=True, text=True
            )
            if run.returncode:
                cause = run.stderr.strip().rpartition("\n")[2]
                raise ClaraError(f"Cannot install {package} ({cause}). Put `{name}` on PATH instead.")
            installed.touch()
    return prefix / "bin" / name


async def _install(package: str, prefix: str) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [package], virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(_install(*sys.argv[1:]))
    os._exit(0)
