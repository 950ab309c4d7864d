"""Decides what someone who has no player may do: come in, or only read listings."""

import hmac
from unicodedata import normalize

import regex

from basepyramid_protocol import Code, Refusal, requests, t
from basepyramid_protocol.errors import NEEDS_JOIN_CODE
from basepyramid_server.net.rate_limits import AddressLimits, TooMany
from basepyramid_server.runtime.site_settings import SiteSettings

_LISTINGS = (
    *(requests.Ping, requests.About, requests.Rooms, requests.Day, requests.Leaderboard),
    *(requests.Ladder, requests.Standings, requests.Replay, requests.Clubs, requests.Challenges),
)


async def check_join_code(site: SiteSettings, typed: str | None, address: AddressLimits) -> None:
    if site.join_code is None:
        return
    why = t("This server is for friends only. Give its join code to come in.")
    if typed:
        try:
            # A right guess costs nothing, but is refused like any other once none are left.
            is_right = hmac.compare_digest(_plain(typed), _plain(site.join_code))
            await address.spend("wrong_join_codes", 0 if is_right else 1)
        except TooMany as refusal:
            raise Refusal(refusal.code, refusal.message, NEEDS_JOIN_CODE) from None
        if is_right:
            return
        why = t("That is not the join code. It may have been changed.")
    raise Refusal(Code.LOCKED, why, NEEDS_JOIN_CODE)


def check_is_listing(asked: requests.Request) -> None:
    if not isinstance(asked, _LISTINGS):
        raise Refusal(Code.NO_SUCH_PLAYER, t("You have no player on this server."))


def _plain(words: str) -> bytes:
    """Drops what a phone's keyboard or a paste changes: case, spacing and invisible characters."""
    visible = regex.sub(r"\p{Default_Ignorable_Code_Point}", "", normalize("NFKC", words))
    return " ".join(visible.replace("\u2019", "'").casefold().split()).encode(errors="replace")
