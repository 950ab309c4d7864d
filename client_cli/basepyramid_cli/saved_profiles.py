"""A player's name and token for each server, in a file that only they can read."""

import os
import re
import tempfile
from pathlib import Path

import msgspec

from basepyramid_protocol import codes
from basepyramid_protocol.errors import bad_input

DEFAULT = "default"


class Identity(msgspec.Struct):
    name: str
    token: str
    room: str | None = None  # where they have a seat
    is_named: bool = True  # False until they have chosen, or have had the chance to choose, a name


class Earlier(msgspec.Struct):
    """A guest's token that is no longer in use. None is thrown away, as it may be the only copy."""

    token: str
    lost: bool  # the server stopped knowing it, so it is to be offered if it works again


class Saved(msgspec.Struct):
    version: int = 1
    server: str | None = None  # the last one named with --server
    identities: dict[str, Identity] = {}
    keyboard: str | None = None
    earlier: dict[str, list[Earlier]] = {}  # by server, the latest first
    has_learned: bool = False  # they have finished the guided deal


class SavedProfile:
    def __init__(self, folder: Path, name: str = DEFAULT) -> None:
        if not re.fullmatch(r"\w[\w .-]{0,39}", name):
            raise bad_input("A profile's name is 1 to 40 letters, digits, spaces, dots or dashes.")
        self.name = name
        self.path = folder.expanduser() / "profiles" / f"{name}.json"

    def read(self) -> Saved:
        try:
            return msgspec.json.decode(self.path.read_text(encoding="utf-8-sig"), type=Saved)
        except FileNotFoundError:
            return Saved()
        except OSError as error:
            raise bad_input(f"Cannot read {self.path}: {error.strerror}.") from None
        except ValueError:
            # It may hold the only copy of a token, so it is not for this program to overwrite.
            raise bad_input(f"{self.path} is damaged: mend or delete it.") from None

    def identity(self, server: str) -> Identity | None:
        return self.read().identities.get(server)

    def keep(self, server: str, identity: Identity, *, lost: bool = False) -> None:
        """Saves who this profile is. A guest's token is set aside, and marked if `lost`."""
        saved = self.read()
        if (before := saved.identities.get(server)) != identity:
            saved.identities[server] = identity
            if not before or before.token != identity.token:
                others = [
                    one for one in saved.earlier.get(server, []) if one.token != identity.token
                ]
                if before and not codes.is_members_token(before.token):
                    others.insert(0, Earlier(before.token, lost))
                saved.earlier[server] = others
            self._write(saved)

    def earlier(self, server: str) -> list[Earlier]:
        return self.read().earlier.get(server, [])

    def tokens(self, server: str) -> list[str]:
        """Gives the present token and then the earlier ones."""
        present = self.identity(server)
        return ([present.token] if present else []) + [one.token for one in self.earlier(server)]

    def drop(self, server: str) -> None:
        saved = self.read()
        if saved.identities.pop(server, None):
            self._write(saved)

    def remember(self, **choices: object) -> None:
        """Sets some fields of `Saved`."""
        saved = self.read()
        if (changed := msgspec.structs.replace(saved, **choices)) != saved:
            self._write(changed)

    def _write(self, saved: Saved) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            # A temporary file is private from birth, and replaces the old one all at once.
            with tempfile.NamedTemporaryFile(dir=self.path.parent, delete=False) as file:
                file.write(msgspec.json.format(msgspec.json.encode(saved)) + b"\n")
                file.flush()
                os.fsync(file.fileno())
            Path(file.name).replace(self.path)
        except OSError as error:
            raise bad_input(f"Cannot save {self.path}: {error.strerror}.") from None
