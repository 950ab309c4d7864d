"""What a link shows before the client has loaded: a chat's preview, a QR code, and the first words.

A preview names no room or player.
"""

import io
import json
import re
from functools import lru_cache
from html import escape
from http import HTTPStatus

import segno
from aiohttp.web import BaseRequest, Response

from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.sentences import t
from basepyramid_server.languages.language import ENGLISH, Language
from basepyramid_server.languages.offered import Languages
from basepyramid_server.net.origins import host_of
from basepyramid_server.net.responses import respond

_ROOT = re.compile(r"https?://[\w.:\[\]-]{1,260}(/[\w.~-]{1,64}){0,8}", re.ASCII)
_ROOM_LINK = re.compile(r"https?://[!-~]{1,150}/(r|watch|t|c)/[A-Z0-9]{6,11}(#join=[!-~]{1,720})?")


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


def root_of(request: BaseRequest) -> str:
    """Gives the site's address as the asker knows it, which a picture's link must be given in."""
    header = request.headers.get
    scheme = "https" if header("X-Forwarded-Proto", "").startswith("https") else "http"
    root = f"{scheme}://{host_of(request)}{header('X-Forwarded-Prefix', '').rstrip('/')}"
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


def catalogue_name(language: Language) -> str | None:
    """Gives the file under /static/ that a browser needs for a language. English needs none."""
    return None if language is ENGLISH else f"bundle/{language.tag}-{language.version}.json"


def fill_in(html: str, language: Language, languages: Languages) -> str:
    facts = {  # for web/app/loader.js
        "files": {tag: catalogue_name(one) for tag, one in languages.by_tag.items()},
        "loading": t("Loading Base Pyramid…"),
        "tooOld": t(
            "This browser is too old for Base Pyramid. Update it, or open this link in another."
        ),
        "failed": t("Base Pyramid could not be loaded. Trying again…"),
    }
    for name in facts.keys() - {"files"}:
        facts[name] = language.write(facts[name])
    content = escape(json.dumps(facts, ensure_ascii=False))
    no_script = t(
        "This game needs JavaScript. In a terminal, {command} takes this page's link.",
        command="basepyramid join",
    )
    return (
        html.replace('<html lang="en"', f'<html lang="{language.tag}"')
        .replace("<!-- languages -->", f'<meta name="languages" content="{content}">')
        .replace("<!-- no script -->", escape(language.write(no_script), quote=False))
    )


def qr_code(link: str) -> Response:
    """The page gives the link, as only it knows the server's name."""
    if not _ROOM_LINK.fullmatch(link):
        raise bad_input(t("`link` must be the link of a room, a tournament or a challenge."))
    return respond(HTTPStatus.OK, "image/svg+xml", _drawn(link), cache="private, max-age=900")


@lru_cache(maxsize=256)  # as all of a tournament's entrants ask for the same one
def _drawn(link: str) -> bytes:
    drawing = io.BytesIO()
    # Choosing the best mask is most of the work, and any mask can be read.
    code = segno.make_qr(link, error="m", mask=2)
    code.save(drawing, kind="svg", light="#fff", omitsize=True, xmldecl=False)
    return drawing.getvalue()
