"""Finds the browsers that the tests drive, and installs them if it can."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

# The first is Chromium with no window of its own, which starts and opens pages far faster.
CHROMIUM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
NO_CHROMIUM = (
    "NO BROWSER: the browser client cannot be tested. Install Chromium "
    "(sudo apt install chromium), or set CHROMIUM to its path."
)
NO_FIREFOX = "NO FIREFOX: install it (sudo apt install firefox-esr)."
NO_WEBKIT = "NO WEBKIT: install it (sudo apt install webkit2gtk-driver xvfb)."
INSTALL_TIMEOUT_S = 900


def find_chromium() -> str | None:
    if chosen := os.environ.get("CHROMIUM"):
        return shutil.which(chosen)
    if found := next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None):
        return found
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
    return own if Path(own).exists() else None


def find_firefox() -> str | None:
    return shutil.which("firefox-esr") or shutil.which("firefox")


def find_webkit() -> str | None:
    """Gives WebKit's driver, if there is also a display server to open its window on."""
    return shutil.which("Xvfb") and shutil.which("WebKitWebDriver")


def install() -> None:
    wanted = {
        CHROMIUM_NAMES[0]: find_chromium,
        "firefox-esr": find_firefox,
        "webkit2gtk-driver": find_webkit,
        "xvfb": find_webkit,
    }
    packages = [package for package, find in wanted.items() if not find()]
    if packages and os.geteuid() == 0 and shutil.which("apt-get"):
        _run("apt-get", "update", "-q")
        _run("apt-get", "install", "-qy", *packages)
    if not find_chromium() and not os.environ.get("CHROMIUM"):
        _run(sys.executable, "-m", "playwright", "install", "chromium", "--no-shell")


def _run(*command: str) -> None:
    """A failure is left for the tests to report, as a browser that is missing."""
    print(f"For the browser tests (once): {' '.join(command)}", file=sys.stderr, flush=True)
    quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    with suppress(subprocess.TimeoutExpired):
        subprocess.run(command, stdout=subprocess.DEVNULL, env=quiet, timeout=INSTALL_TIMEOUT_S)


if __name__ == "__main__":
    install()
