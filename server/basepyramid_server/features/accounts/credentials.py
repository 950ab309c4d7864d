"""The secrets that let a device be a player: tokens, link codes and recovery codes.

Only their hashes are stored, so a copy of the database lets nobody in. Each is random, and either
has over 120 bits or soon expires, so a fast hash is enough.

A guest's token lasts for good. A member's works for SIGN_IN_MS from the time in its device's field,
which only a link from the operator's site renews, and which signing out deletes.
"""

import secrets
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from basepyramid_protocol import codes, t
from basepyramid_protocol.codes import DEVICE_ID_LENGTH
from basepyramid_protocol.errors import SIGN_IN_ENDED, Code, Refusal
from basepyramid_server.features.notifications.subscriptions import push_field
from basepyramid_server.runtime.player_parts import player_part
from basepyramid_server.store import keys
from basepyramid_server.store.database import Database, Store
from basepyramid_server.store.players import PlayerStore, UnknownPlayer, name_if_welcome

MAX_TOKENS = 10  # a player; one more ends the one that has gone unused the longest
MAX_MEMBERS_TOKENS = 50  # as a frame with no storage takes one each time that it is shown
LINK_MS = 10 * 60_000
SIGN_IN_MS = 12 * 3_600_000
LONGEST_SIGN_IN_MS = 2 * SIGN_IN_MS  # however many races extend it


# A list of the hashes of a player's tokens. Their own hash has `seen`, `link_device`, the hashes of
# their `link` and `recovery` codes, and for each `device:ID` its time and name. It may have
# `sign_outs`, and for a member `device:ID:until`, to when a race has extended a sign-in.
tokens_key = player_part("tokens", "tokens", "LRANGE", 0, -1, shown=len)


def recovery_key(digest: str) -> str:
    """A string: the player whose recovery code has this SHA-256."""
    return f"bp:recovery:{digest}"


def token_key(digest: str) -> str:
    """A string: the player whose token has this SHA-256."""
    return f"bp:token:{digest}"


def link_key(digest: str) -> str:
    """A string: the player that the link code with this SHA-256 leads to, when it expires, and
    their `sign_outs` when it was made."""
    return f"bp:link:{digest}"


class Device(NamedTuple):
    digest: str  # of its token
    name: str | None
    seen_at: int | None
    is_signed_in: bool

    @property
    def id(self) -> str:
        return self.digest[:DEVICE_ID_LENGTH]


class SignInEnded(Refusal):
    def __init__(self, site: str | None = None) -> None:
        if site:
            why = t("Your sign-in has ended. Sign in again at {site}.", site=site)
        else:
            why = t("Your sign-in has ended. Sign in again at the site that runs this server.")
        super().__init__(Code.BAD_TOKEN, why, SIGN_IN_ENDED)


class Link(NamedTuple):
    """Whom a link code or a recovery code leads to."""

    player: str
    name: str
    sign_outs: int = 0  # how often all of the player's links had been ended when it was made


class SignedIn(NamedTuple):
    name: str
    until: int | None  # when a member's sign-in ends


def digest_of(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


class CredentialStore(Store):
    def __init__(self, database: Database) -> None:
        self._database, self._players = database, PlayerStore(database)

    async def issue_token(self, player: str) -> str:
        """Gives a new token. A member's works only once `renew` has begun its sign-in."""
        token = secrets.token_hex(24)
        if codes.is_member_id(player):
            token = token[len(codes.MEMBER_ENDING) :] + codes.MEMBER_ENDING
        digest = digest_of(token)
        held, _ = await self._database.call_all(
            [("RPUSH", tokens_key(player), digest), ("SET", token_key(digest), player)]
        )
        if held > (MAX_MEMBERS_TOKENS if codes.is_member_id(player) else MAX_TOKENS):
            others = [one for one in await self._all_devices(player) if one.digest != digest]
            await self._end(player, _least_needed(player, others))
        return token

    async def token_among(self, tokens: Sequence[str], player: str) -> str | None:
        """Gives the first of these tokens that is this player's."""
        holders = await self._database.call_all(
            [("GET", token_key(digest_of(token))) for token in tokens]
        )
        return tokens[holders.index(player.encode())] if player.encode() in holders else None

    async def recognise(self, token: str) -> tuple[str, str]:
        """Gives the id and name of the player who has this token, unless they are banned."""
        player = await self.holder_of(token)
        return player, await self._players.name(player)

    async def holder_of(self, token: str) -> str:
        found = await self._database.call("GET", token_key(digest := digest_of(token)))
        if found is None and codes.is_members_token(token):
            raise SignInEnded
        if found is None:
            raise UnknownPlayer(t("This server does not know that token. Say hello without one."))
        await self._signed_in_until(player := str(found.decode()), digest)
        return player

    async def renew(self, link: Link, digest: str) -> None:
        """Begins a member's sign-in afresh on the device that has followed a link."""
        if codes.is_member_id(link.player):
            own, field = [keys.player(link.player)], _field_of(digest)
            if not await self._database.run("sign_in_member", own, field, link.sign_outs):
                raise SignInEnded

    async def extend(self, player: str, digest: str, until: int) -> None:
        """Makes a member's sign-in last until then, but no longer than LONGEST_SIGN_IN_MS."""
        own = [keys.player(player)]
        await self._database.run("extend_sign_in", own, *_fields_of(digest), until)

    async def end_links(self, player: str) -> None:
        """Makes every unused link code of a player's fail."""
        await self._players.set_field(player, "sign_outs", str(await self._sign_outs(player) + 1))

    async def sign_out_member(self, player: str) -> None:
        await self._database.run("sign_out_member", [keys.player(player)])

    async def signed_in(self, player: str, digest: str) -> SignedIn:
        """Reads a player, or refuses if this token of theirs would no longer be accepted."""
        naming = "HMGET", keys.player(player), "name", "banned"
        finding = "LPOS", tokens_key(player), digest
        (stored_name, banned), place = await self._database.call_all([naming, finding])
        name = name_if_welcome(stored_name, banned)
        until = await self._signed_in_until(player, digest)
        if place is None:
            raise Refusal(Code.BAD_TOKEN, t("This device has been signed out."), "signed_out")
        return SignedIn(name, until)

    async def note_visit(self, player: str, digest: str, device_name: str | None) -> str:
        """Also gives the player's name, or refuses one who has been deleted or banned."""
        facts = _field_of(digest), device_name or "", int(codes.is_member_id(player))
        name, banned = await self._database.run("note_visit", [keys.player(player)], *facts)
        return name_if_welcome(name, banned)

    async def devices(self, player: str, asking: str) -> list[list[Device]]:
        """Gives the devices on which a player is signed in, the most recently used first.

        A member's devices that have one name are given together, as they are mostly views of one
        frame. The device whose token has the hash `asking` always stands alone.
        """
        groups: dict[str, list[Device]] = {}
        newest_first = reversed(await self._all_devices(player))
        for one in sorted(newest_first, key=lambda device: -(device.seen_at or 0)):
            is_grouped = codes.is_member_id(player) and one.digest != asking
            if one.is_signed_in:
                groups.setdefault((is_grouped and one.name) or one.digest, []).append(one)
        return list(groups.values())

    async def _all_devices(self, player: str) -> list[Device]:
        """Gives a device for each of a player's tokens, in the order that they were issued."""
        digests = await self._database.texts("LRANGE", tokens_key(player), 0, -1)
        found = await self._database.call_all(
            [("HMGET", keys.player(player), *_fields_of(digest)) for digest in digests]
        )
        devices = []
        for digest, (note, extension) in zip(digests, found, strict=True):
            at, _, name = (note or b"").decode().partition(" ")
            has_ended = self._database.now() >= _end_of_sign_in(note, extension)
            is_signed_in = not (codes.is_member_id(player) and has_ended)
            devices.append(Device(digest, name or None, int(at) if at else None, is_signed_in))
        return devices

    async def sign_out(self, player: str, device_id: str, asking: str) -> None:
        for group in await self.devices(player, asking):
            if any(device.id == device_id for device in group):
                for device in group:
                    await self._end(player, device)
                return
        raise Refusal(Code.NO_SUCH_PLAYER, t("That device is not signed in as you."))

    async def issue_devices_link(self, player: str, digest: str) -> tuple[str, int]:
        """Gives a link that ends the one before it, and itself ends with the token of this hash."""
        code, until = await self.issue_link(player)
        await self._players.set_field(player, "link_device", digest[:DEVICE_ID_LENGTH])
        earlier = await self._players.set_field(player, "link", digest_of(code))
        await self._database.call("DEL", link_key(earlier))
        await self.signed_in(player, digest)  # it may have been signed out meanwhile
        return code, until

    async def issue_link(self, player: str) -> tuple[str, int]:
        """Gives a code for one use, and when it expires. It ends no other."""
        code = codes.new_code(codes.LINK_CODE_LENGTH)
        until = await self._database.time() + LINK_MS
        held = f"{player} {until} {await self._sign_outs(player)}"
        await self._database.call("PSETEX", link_key(digest_of(code)), LINK_MS, held)
        return code, until

    async def follow_link(self, typed: str, *, peek: bool = False) -> Link:
        """Uses up a code, unless it is only to `peek`."""
        name = link_key(digest_of(codes.tidy_code(typed)))
        held = await self._database.call("GET" if peek else "GETDEL", name)
        if held:
            player, until, *rest = held.decode().split()
            sign_outs = int(rest[0]) if rest else 0
            is_fresh = await self._database.time() < int(until)
            if is_fresh and sign_outs == await self._sign_outs(player):
                return Link(player, await self._players.name(player), sign_outs)
        spent = t("That code is wrong, used or expired. Check it, or get a new one.")
        raise UnknownPlayer(_hint(typed) or spent)

    async def issue_recovery(self, player: str) -> str:
        code = codes.new_code(codes.RECOVERY_CODE_LENGTH)
        await self._players.name(player)
        # The new code first, so that a failure half-way leaves the old one working.
        await self._database.call("SET", recovery_key(digest_of(code)), player)
        earlier = await self._players.set_field(player, "recovery", digest_of(code))
        await self._database.call("DEL", recovery_key(earlier))
        return code

    async def end_recovery(self, player: str) -> None:
        earlier = await self._database.text("HGET", keys.player(player), "recovery")
        await self._database.call_all(
            [("HDEL", keys.player(player), "recovery"), ("DEL", recovery_key(earlier or ""))]
        )

    async def has_recovery(self, player: str) -> bool:
        return bool(await self._database.call("HEXISTS", keys.player(player), "recovery"))

    async def recover(self, typed: str) -> Link:
        """Gives the player whose present recovery code this is."""
        if (code := codes.tidy_recovery_code(typed)) is None:
            raise UnknownPlayer(_hint(typed) or t("A recovery code is seven groups of four."))
        digest = digest_of(code)
        player = await self._database.text("GET", recovery_key(digest)) or ""
        if await self._database.text("HGET", keys.player(player), "recovery") != digest:
            why = t("That recovery code is mistyped, or a newer one has replaced it.")
            raise UnknownPlayer(why)
        return Link(player, await self._players.name(player))

    async def _signed_in_until(self, player: str, digest: str) -> int | None:
        """Gives when a member's sign-in ends, or refuses if it has. Gives None for a guest."""
        if not codes.is_member_id(player):
            return None
        held = await self._database.call("HMGET", keys.player(player), *_fields_of(digest))
        until = _end_of_sign_in(*held)
        if self._database.now() >= until:
            raise SignInEnded
        return until

    async def _sign_outs(self, player: str) -> int:
        return int(await self._database.call("HGET", keys.player(player), "sign_outs") or 0)

    async def _end(self, player: str, device: Device) -> None:
        await self._database.call("DEL", token_key(device.digest))
        fields = *_fields_of(device.digest), push_field(device.id)
        await self._database.call_all(
            [("LREM", tokens_key(player), 0, device.digest), ("HDEL", keys.player(player), *fields)]
        )
        link, maker = await self._database.call("HMGET", keys.player(player), "link", "link_device")
        if link and maker == device.id.encode():
            await self._database.call("DEL", link_key(link.decode()))
        await self._database.call("SPUBLISH", keys.player(player), b"")


def _hint(typed: str) -> str | None:
    """Says what is wrong with a code that has a character missing, extra or impossible."""
    found = codes.tidy_code(typed)
    if codes.is_code(found, codes.LINK_CODE_LENGTH):
        return None
    if len(found) == codes.LINK_CODE_LENGTH or len(found) == codes.RECOVERY_CODE_LENGTH:
        return t("One of those characters is in no code: codes have no vowels. Check each one.")
    if len(found) < (codes.LINK_CODE_LENGTH + codes.RECOVERY_CODE_LENGTH) / 2:
        return t(
            "A code from another device has {length} characters, and that has {found}. "
            "A recovery code has seven groups of four.",
            length=codes.LINK_CODE_LENGTH,
            found=len(found),
        )
    return t(
        "A recovery code has {length} characters, in seven groups of four, and that has {found}. "
        "Check each group.",
        length=codes.RECOVERY_CODE_LENGTH,
        found=len(found),
    )


def _least_needed(player: str, devices: list[Device]) -> Device:
    """Chooses the device that makes way for a new one. The list has the oldest token first."""
    if not codes.is_member_id(player):
        return min(devices, key=lambda device: device.seen_at or 0)
    older = devices[: len(devices) // 2]  # a new one may have yet to begin its sign-in
    namesakes = Counter(device.name for device in older)
    return min(older, key=lambda one: (one.is_signed_in, -namesakes[one.name], one.seen_at or 0))


def _end_of_sign_in(note: bytes | None, extension: bytes | None) -> int:
    began = int(note.split()[0]) if note else 0
    return min(max(began + SIGN_IN_MS, int(extension or 0)), began + LONGEST_SIGN_IN_MS)


def _field_of(digest: str) -> str:
    return f"device:{digest[:DEVICE_ID_LENGTH]}"


def _fields_of(digest: str) -> tuple[str, str]:
    """Gives a device's field, and that of the time to which a race has extended its sign-in."""
    return _field_of(digest), f"{_field_of(digest)}:until"
