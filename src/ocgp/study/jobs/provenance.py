"""What a result was made with. As a rule's parameter, a digest sees an edit under an old date."""

import hashlib
import platform
import subprocess
from collections.abc import Iterable
from functools import cache
from glob import glob
from importlib.metadata import distributions, packages_distributions
from pathlib import Path

from ocgp import __version__


@cache
def digest(*paths: str | Path) -> str:
    """A hash of some files and folders: their content, and the names within each folder."""
    whole = hashlib.sha256()
    for root in map(Path, paths):
        # Unlike Path.rglob, this follows links to folders and skips hidden files.
        for name in map(Path, ["", *sorted(glob("**", root_dir=root, recursive=True))]):
            if (root / name).is_file() and "__pycache__" not in name.parts:
                with (root / name).open("rb") as file:
                    whole.update(bytes(name) + hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:16]


@cache
def version_of(package: str) -> str:
    """With no version if it is not installed."""
    if package == "python":
        return f"python=={platform.python_version()}"
    found = next((known.version for known in distributions(name=package)), "")
    return f"{package}=={found}"


def versions_of_modules(names: Iterable[str]) -> list[str]:
    """The versions of the packages that hold some dotted names."""
    tops = sorted({name.partition(".")[0] for name in names})
    if not tops:
        return []
    packages = packages_distributions()
    return [version_of(package) for top in tops for package in packages.get(top, [])]


@cache
def versions() -> list[str]:
    packages = {f"{package.name}=={package.version}" for package in distributions()}
    return [version_of("python"), *sorted(packages, key=str.lower)]


def commit(root: Path) -> str:
    """The commit of a clone, or else the package's version."""

    def git(*arguments: str) -> str:
        command = ["git", "--no-optional-locks", "--git-dir=.git", *arguments]
        return subprocess.check_output(command, cwd=root, text=True, stderr=subprocess.DEVNULL)

    try:
        head = git("rev-parse", "--short=12", "HEAD").strip()
        # Publishing a run changes docs/, and that is no change to what made the run.
        edited = git("status", "--porcelain", "--untracked-files=no", "--", ".", ":!*docs/*")
    except (OSError, subprocess.CalledProcessError):
        return f"ocgp {__version__}"
    if edited:
        return f"{head} with uncommitted changes"
    return head
