"""Bring the checkout's virtualenv in step with the lock files: `install.py run` or `install.py dev`.

The stamp holds the checkout's path, then a fingerprint of each group that is installed. It is empty while
pip works, so an install that was cut short is known for what it is.
"""

import fcntl
import hashlib
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from typing import IO

from dependencies import installable

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
STAMP = VENV / "battleship.stamp"
LOCK = VENV / "battleship.lock"
PINS = {"run": ROOT / "requirements.txt", "dev": ROOT / "requirements-dev.txt"}


def fingerprint(group: str) -> str:
    return hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + PINS[group].read_bytes()).hexdigest()


def is_current(group: str) -> bool:
    stamp = STAMP.read_text().splitlines() if STAMP.exists() else []
    return stamp[:1] == [ascii(str(ROOT))] and fingerprint(group) in stamp and venv_works()


def venv_works() -> bool:
    if Path(sys.prefix).resolve() == VENV.resolve():
        return True
    check = [str(PYTHON), "-c", "import sys; sys.exit(sys.version_info < (3, 11))"]
    try:
        return subprocess.run(check, capture_output=True).returncode == 0
    except OSError:
        return False


def make_venv() -> None:
    """What an older or a removed Python left behind is of no use to this one."""
    STAMP.unlink(missing_ok=True)
    for folder in ("bin", "lib"):
        shutil.rmtree(VENV / folder, ignore_errors=True)
    venv.create(VENV, symlinks=True)


def pins(group: str) -> list[str]:
    lines = PINS[group].read_text().splitlines()
    return installable([line for line in lines if line and not line.startswith("#")])


def install(group: str, lock: IO[str]) -> None:
    def python(*arguments: str) -> None:
        # pip inherits the lock, and so keeps others out even if this process is killed under it.
        subprocess.run([PYTHON, *arguments], check=True, pass_fds=[lock.fileno()], stdout=subprocess.DEVNULL)

    print(f"Installing what Battleship needs into {VENV} ...", flush=True)
    if not venv_works():
        make_venv()
    cut_short_or_moved = STAMP.exists() and STAMP.read_text().splitlines()[:1] != [ascii(str(ROOT))]
    STAMP.write_text("")
    if not (VENV / "bin" / "pip3").exists():
        for half_written in VENV.glob("lib/*/site-packages/pip-*.dist-info"):
            shutil.rmtree(half_written)
        python("-m", "ensurepip", "--default-pip")
    flags = ["--quiet", "--disable-pip-version-check", "--no-input", "--no-deps", "--no-compile"]
    if cut_short_or_moved:
        flags.append("--ignore-installed")
    python("-m", "pip", "install", *flags, *pins(group), "--editable", str(ROOT))
    STAMP.write_text("\n".join([ascii(str(ROOT)), fingerprint("run"), fingerprint(group)]))


def main(group: str) -> None:
    if is_current(group):
        return
    VENV.mkdir(exist_ok=True)
    with LOCK.open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("Waiting for another script to finish installing ...", flush=True)
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not is_current(group):
            install(group, lock)


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except subprocess.CalledProcessError:
        sys.exit("The install failed for the reason above. Check your network, then run this again.")
    except OSError as fault:
        sys.exit(f"Cannot install into {VENV}: {fault}")
    except KeyboardInterrupt:
        sys.exit(130)
