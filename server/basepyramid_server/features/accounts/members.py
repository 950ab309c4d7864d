"""Decides what only a member of the operator's site may do, and what a member may not."""

from unicodedata import normalize

import regex

from basepyramid_protocol import Code, Refusal, codes, t
from basepyramid_server.race.names.twins import twins_among
from basepyramid_server.runtime.site_settings import SiteSettings

# A browser shows a tick, and a terminal writes `(member)`.
_TICK = regex.compile(r"[\u2713\u2714\u2611\u2705\u221a\u237b\U0001f5f8\U0001f5f9\U0001fbb1]")
_BRACKETED = regex.compile(r"(?<=[\p{Ps}<])[^\p{Ps}\p{Pe}<>]+")


def check_may_compete(site: SiteSettings, player: str) -> None:
    if site.members_only and not codes.is_member_id(player):
        why = t("That is for members. Sign in at the site that runs this server.")
        if where := site.url or site.name:
            why = t("That is for members. Sign in at {site} to play.", site=where)
        raise Refusal(Code.LOCKED, why)


def check_may_forget(site: SiteSettings, player: str) -> None:
    """Refuses a member who could come straight back as a new player, with a new daily attempt."""
    if site.members_only and codes.is_member_id(player):
        why = t("This player is part of your account. Ask the site that it is with to delete it.")
        raise Refusal(Code.LOCKED, why)


def looks_marked(site: SiteSettings, name: str) -> bool:
    """Says whether a guest with this name could be taken for a member."""
    if not site.api_keys:
        return False
    plain = regex.sub(r"\p{M}", "", normalize("NFKD", name))
    labels = _BRACKETED.findall(plain)
    return bool(_TICK.search(plain)) or any(twins_among([label, "member"]) for label in labels)
