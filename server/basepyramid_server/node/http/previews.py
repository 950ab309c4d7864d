"""Says what a link invites you to, in the tags that chat apps read. They name no room or player."""

import re
from html import escape

from websockets.http11 import Request

from basepyramid_protocol.sentences import t
from basepyramid_server.languages.language import Language
from basepyramid_server.node.http.origins import host_of

_ROOT = re.compile(r"https?://[\w.:\[\]-]{1,260}(/[\w.~-]{1,64}){0,8}", re.ASCII)


def title_of(page: str) -> str:
    """`page` is the first part of the path."""
    titles = {
        "r": t("Race me at Base Pyramid Solitaire"),
        "c": t("Can you beat my run? A Base Pyramid Solitaire challenge"),
        "watch": t("Watch a race of Base Pyramid Solitaire"),
        "t": t("Play in my Base Pyramid Solitaire tournament"),
        "projector": t("Watch a Base Pyramid Solitaire tournament"),
        "daily": t("Play today's Base Pyramid Solitaire challenge"),
        "leaderboard": t("See the Base Pyramid Solitaire leaderboard"),
        "ghost": t("Race this run of Base Pyramid Solitaire"),
        "invite": t("Join my Base Pyramid Solitaire club"),
        "replay": t("Watch this replay of Base Pyramid Solitaire"),
        "review": t("See what decided this game of Base Pyramid Solitaire"),
        "profile": t("See this Base Pyramid Solitaire player"),
        "link": t("Sign in to Base Pyramid Solitaire on this device"),
    }
    return titles.get(page) or t("Race at Base Pyramid Solitaire")


def root_of(request: Request) -> str:
    """Gives the site's address as the asker knows it, which a picture's link must be given in."""

    def header(name: str) -> str:
        return "".join(request.headers.get_all(name)[:1])

    scheme = "https" if header("X-Forwarded-Proto").startswith("https") else "http"
    root = f"{scheme}://{host_of(request)}{header('X-Forwarded-Prefix').rstrip('/')}"
    return root if _ROOT.fullmatch(root) else ""


def tags(title: str, root: str, site_name: str | None, language: Language) -> str:
    about = language.write(
        t("Same deal for everyone. Pair cards that make 13. Nothing to install.")
    )
    facts = {
        "title": language.write(title),
        "description": about,
        "image": f"{root}/static/pictures/preview.png",
        **({"site_name": site_name} if site_name else {}),
    }
    return f'<meta name="description" content="{escape(about)}">' + "".join(
        f'<meta property="og:{name}" content="{escape(it)}">' for name, it in facts.items()
    )
