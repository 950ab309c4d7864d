"""The terminal client as a process on a real pseudo-terminal."""

import asyncio
import fcntl
import os
import pty
import struct
import subprocess
import termios
from contextlib import contextmanager, suppress

import psutil
import pytest

from basepyramid_cli.commands.connect import Caller, connected, remember_server
from basepyramid_server.features.accounts import handlers as account
from basepyramid_server.runtime.site_settings import SiteSettings
from tests.support.own_site import KEY, sign_in, sign_out
from tests.support.processes import COMMAND, free_port, is_running, one_sentence, run
from tests.support.wire import until


class Window:
    """`device` is the end that a program has."""

    def __init__(self):
        self._ours, self.device = pty.openpty()
        fcntl.ioctl(self.device, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        os.set_blocking(self._ours, False)
        self._shown = bytearray()

    def press(self, keys):
        os.write(self._ours, keys)

    def shows(self, words):
        with suppress(OSError):
            self._shown.extend(os.read(self._ours, 65536))
        return words in self._shown

    def close(self):
        os.close(self.device)
        os.close(self._ours)


@contextmanager
def client_in(keyboard, screen, *words):
    client = subprocess.Popen(
        [*COMMAND, *words, "--port", str(free_port())],
        stdin=keyboard.device,
        stdout=screen.device,
        stderr=screen.device,
        env=os.environ | {"TERM": "xterm-256color"},
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    try:
        yield client
    finally:
        if client.poll() is None:
            for child in psutil.Process(client.pid).children(recursive=True):
                child.kill()
        client.kill()
        client.wait()


@pytest.mark.parametrize("ending", ["ctrl-c", "hang-up"])
async def test_client_starts_its_own_server_and_takes_it_away_again(ending):
    window = Window()
    with client_in(window, window) as client:
        await until(lambda: window.shows(b"Race a friend"))
        window.press(b"a")
        await until(lambda: window.shows(b"If I cannot win"))
        window.press(b"\r")
        await until(lambda: window.shows(b"pass 1/3"))
        family = psutil.Process(client.pid).children(recursive=True)
        assert len(family) == 2
        if ending == "ctrl-c":
            window.press(b"\x03")
            await until(lambda: window.shows(b"Traceback") or client.poll() is not None)
            assert client.poll() == 0
        window.close()
        await until(lambda: client.poll() is not None)
        assert not any(map(is_running, family))


async def test_clients_own_server_says_that_it_is_temporary(tmp_path):
    caller = Caller(None, free_port(), "Ann", "default", tmp_path)
    async with connected(caller, local_data=tmp_path / "data") as (client, _):
        assert client.server_is_temporary


@pytest.mark.parametrize("temporary", [False, True])
async def test_server_is_remembered_unless_it_is_temporary(new_node, tmp_path, temporary):
    server = f"127.0.0.1:{(await new_node(temporary=temporary)).port}"
    caller = Caller(server, free_port(), "Ann", "default", tmp_path)
    async with connected(caller) as (client, _):
        remember_server(caller, client)
    assert caller.profile.read().server == (None if temporary else server)


async def test_client_ends_however_much_it_writes_to_a_closed_window():
    keyboard, screen = Window(), Window()  # apart, so that keys can cause writes after the close
    with client_in(keyboard, screen, "create", "--seats", "1") as client:
        await until(lambda: screen.shows(b"a friend types"))
        family = psutil.Process(client.pid).children(recursive=True)
        screen.close()
        keyboard.press(b"c" * 100 + b"\x03")  # each copy is a write
        await until(lambda: client.poll() is not None)
        assert not any(map(is_running, family))
    keyboard.close()


async def test_open_client_of_a_member_who_is_signed_out_ends_and_points_to_the_site(
    new_node, tmp_path
):
    node = await new_node(site=SiteSettings((KEY,), url="https://club.example"))
    link = (await sign_in(node, "Annabel"))["link"]
    await asyncio.to_thread(run, "link", link, "--server", f"127.0.0.1:{node.port}")
    window = Window()
    with client_in(window, window, "--server", f"127.0.0.1:{node.port}") as client:
        await until(lambda: window.shows(b"Race a friend"))
        await sign_out(node, "Annabel")
        await until(lambda: window.shows(b"has ended. Sign in again at https://club.example."))
        await until(lambda: client.poll() is not None)
    window.close()
    assert "Annabel" not in (tmp_path / "config/profiles/default.json").read_text()


async def test_server_from_before_releases_had_numbers_is_called_too_old(node, monkeypatch):
    monkeypatch.setattr(account, "RELEASE", None)
    assert "too old" in one_sentence(await asyncio.to_thread(run, "rooms", "--port", node.port))
