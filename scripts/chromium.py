"""Finds a Chromium for the browser tests, and installs one if it can."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

# The first is Chromium with no window of its own, which starts and opens pages far faster.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
MISSING = (
    "NO BROWSER: the browser client cannot be tested. Install Chromium "
    "(sudo apt install chromium), or set CHROMIUM to its path."
)
INSTALL_TIMEOUT_S = 900


def find() -> str | None:
    if chosen := os.environ.get("CHROMIUM"):
        return shutil.which(chosen)
    if found := next(filter(None, map(shutil.which, NAMES)), None):
        return found
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
    return own if Path(own).exists() else None


def install() -> None:
    ways = [[[sys.executable, "-m", "playwright", "install", "chromium", "--no-shell"]]]
    if os.geteuid() == 0 and shutil.which("apt-get"):
        ways.insert(0, [["apt-get", "update", "-q"], ["apt-get", "install", "-qy", NAMES[0]]])
    print("Installing Chromium for the browser tests (once)...", file=sys.stderr, flush=True)
    quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    for commands in ways:
        for command in commands:
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    command, stdout=subprocess.DEVNULL, env=quiet, timeout=INSTALL_TIMEOUT_S
                )
        if find():
            return
    print(MISSING, file=sys.stderr)


if __name__ == "__main__" and not os.environ.get("CHROMIUM") and not find():
    install()
