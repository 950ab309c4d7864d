"""Makes .venv match a requirements file and this checkout. Silent when it already does."""

import fcntl
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
RUNNING = "requirements.txt"


def run(failure: str, *command: str | Path) -> None:
    done = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        sys.stderr.buffer.write(done.stdout + done.stderr)
        sys.exit(failure)


def fingerprint(requirements: str) -> str:
    inputs = [ROOT / "pyproject.toml", ROOT / requirements]
    return hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()


def set_up(requirements: str) -> None:
    wanted = fingerprint(requirements)
    stamp, home = VENV / f"{requirements}.installed", VENV / "checkout"
    # An environment stops working when its checkout moves or its Python goes.
    if not (PYTHON.exists() and home.exists() and home.read_bytes() == bytes(ROOT)):
        shutil.rmtree(VENV, ignore_errors=True)
    elif stamp.exists() and stamp.read_text() == wanted:
        return

    print("Setting up .venv (once; it takes about half a minute)...", file=sys.stderr, flush=True)
    if not VENV.exists():
        no_venv = "Could not make .venv. On Debian or Ubuntu: sudo apt install python3-venv"
        run(no_venv, sys.executable, "-m", "venv", VENV)
        home.write_bytes(bytes(ROOT))
    no_packages = "Could not install the Python packages: see pip's output above."
    run(no_packages, PYTHON, "-m", "pip", "install", "-r", requirements)
    run(no_packages, PYTHON, "-m", "pip", "install", "--no-deps", "-e", ".")
    stamp.write_text(wanted)
    (VENV / f"{RUNNING}.installed").write_text(fingerprint(RUNNING))  # every list includes it


if __name__ == "__main__":
    try:
        with (ROOT / ".venv.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # two terminals may start at once
            set_up(sys.argv[1])
    except KeyboardInterrupt:
        sys.exit(130)
