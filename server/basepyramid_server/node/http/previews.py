"""Says what a link invites you to, in the tags that chat apps read. They name no room or player."""

import re
from html import escape

from websockets.http11 import Request

_PITCH = "Same deal for everyone. Pair cards that make 13. Nothing to install."
# By the first part of the path.
_TITLES = {
    "r": "Race me at Base Pyramid Solitaire",
    "c": "Can you beat my run? A Base Pyramid Solitaire challenge",
    "watch": "Watch a race of Base Pyramid Solitaire",
    "t": "Play in my Base Pyramid Solitaire tournament",
    "projector": "Watch a Base Pyramid Solitaire tournament",
    "daily": "Play today's Base Pyramid Solitaire challenge",
    "leaderboard": "See the Base Pyramid Solitaire leaderboard",
    "ghost": "Race this run of Base Pyramid Solitaire",
    "invite": "Join my Base Pyramid Solitaire club",
    "replay": "Watch this replay of Base Pyramid Solitaire",
    "review": "See what decided this game of Base Pyramid Solitaire",
    "profile": "See this Base Pyramid Solitaire player",
    "link": "Sign in to Base Pyramid Solitaire on this device",
}
_ROOT = re.compile(r"https?://[\w.:\[\]-]{1,260}(/[\w.~-]{1,64}){0,8}", re.ASCII)


def title_of(page: str) -> str:
    return _TITLES.get(page, "Race at Base Pyramid Solitaire")


def root_of(request: Request) -> str:
    """Gives the site's address as the asker knows it, which a picture's link must be given in."""

    def header(name: str) -> str:
        return "".join(request.headers.get_all(name)[:1])

    scheme = "https" if header("X-Forwarded-Proto").startswith("https") else "http"
    root = f"{scheme}://{header('Host')}{header('X-Forwarded-Prefix').rstrip('/')}"
    return root if _ROOT.fullmatch(root) else ""


def tags(title: str, root: str) -> str:
    facts = {"title": title, "description": _PITCH, "image": f"{root}/static/pictures/preview.png"}
    return "".join(
        f'<meta property="og:{name}" content="{escape(it)}">' for name, it in facts.items()
    )
