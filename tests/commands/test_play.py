"""The terminal client as a process on a real pseudo-terminal."""

import fcntl
import os
import pty
import struct
import subprocess
import termios
from contextlib import suppress

import psutil
import pytest

from tests.support.processes import COMMAND, free_port, is_running
from tests.support.wire import until


@pytest.mark.parametrize("ending", ["ctrl-c", "hang-up"])
async def test_client_starts_its_own_server_and_takes_it_away_again(ending):
    keyboard, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    os.set_blocking(keyboard, False)
    client = subprocess.Popen(
        [*COMMAND, "--port", str(free_port())],
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm-256color"},
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    os.close(terminal)
    screen = bytearray()

    def shows(words):
        with suppress(OSError):
            screen.extend(os.read(keyboard, 65536))
        return words in screen

    try:
        await until(lambda: shows(b"Practise alone"))
        os.write(keyboard, b"p")
        await until(lambda: shows(b"pass 1/3"))
        family = psutil.Process(client.pid).children(recursive=True)
        assert len(family) == 2
        if ending == "ctrl-c":
            os.write(keyboard, b"\x03")
            await until(lambda: shows(b"Traceback") or client.poll() is not None)
            assert client.poll() == 0
        os.close(keyboard)
        await until(lambda: client.poll() is not None)
        assert not any(map(is_running, family))
    finally:
        client.kill()
        client.wait()
