"""Puts into the page the words that it needs before its script and catalogue have come."""

import json
from html import escape

from basepyramid_protocol.sentences import t
from basepyramid_server.languages.language import ENGLISH, Language
from basepyramid_server.languages.offered import Languages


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
