"""Finding a program, or installing conda-forge's build of it into the user's cache."""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from filelock import FileLock

from clara.errors import ClaraError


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
            print(f"Installing {package} from conda-forge into {prefix} ...", file=sys.stderr)
            try:
                asyncio.run(_install(package, prefix))
            except Exception as error:
                raise ClaraError(f"Cannot install {package} ({error}). Put `{name}` on PATH instead.") from error
            installed.touch()
    return prefix / "bin" / name


async def _install(package: str, prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], [package], virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=False)
