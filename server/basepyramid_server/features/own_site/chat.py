"""Puts a report into words, as a message for Discord or Slack. A name stays text, and pings nobody.

Discord takes 2,000 characters in a message, and Slack 3,000 in a section.
"""

from collections.abc import Callable
from datetime import date
from html import escape
from typing import Any, TypeAlias

from basepyramid_protocol.codes import MEMBER_MARK
from basepyramid_protocol.sentences import clock, joined, t
from basepyramid_server.features.own_site import reports
from basepyramid_server.features.own_site.reports import DayLine, RaceLine, Report
from basepyramid_server.languages.language import ENGLISH, Language
from basepyramid_server.race.names.naming import isolated, known_as

MOST_LINES, DAYS_WINNERS = 10, 3
MOST_UNITS = 1700  # of UTF-16, which leaves room for the link
SUPPRESS_EMBEDS = 1 << 2

Quote: TypeAlias = Callable[[str], str]
Line: TypeAlias = RaceLine | reports.TournamentLine | DayLine


def for_discord(report: Report, language: Language = ENGLISH) -> dict[str, Any]:
    def quote(text: str) -> str:
        # Nothing in a code span is a link, a mention or markup. Only a backtick could end it.
        return "`" + text.replace("`", "\u02cb").replace("\\", "\u29f5") + "`"

    content = "\n".join(filter(None, [_words(report, quote, language), report.url]))
    return {"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS}


def for_slack(report: Report, language: Language = ENGLISH) -> dict[str, Any]:
    def section(kind: str, text: str, **more: bool) -> dict[str, Any]:
        return {"type": "section", "text": {"type": kind, "text": text, **more}}

    words = _words(report, lambda text: escape(text, quote=False), language)
    blocks = [section("plain_text", words, emoji=False)]
    if report.url:
        blocks.append(section("mrkdwn", f"<{escape(report.url, quote=False)}>"))
    # With blocks, `text` is only for notifications.
    return {"text": words, "mrkdwn": False, "blocks": blocks, "unfurl_links": False}


def _words(report: Report, quote: Quote, language: Language) -> str:
    def name(line: Line) -> str:
        shown = isolated(quote(language.write(known_as(line.name))))
        is_hidden = not isinstance(line, DayLine) and line.hidden  # a tick would be a clue to who
        return f"{shown} {MEMBER_MARK}" if line.external_id and not is_hidden else shown

    lines: list[Line] = [*report.standings]
    total = len(lines)
    if isinstance(report, reports.RaceReport):
        if report.kind == "daily":
            day = date.fromisoformat(str(report.day))
            return language.write(_daily_words(report.standings[0], name(lines[0]), day))
        winners = [line for line in lines if line.place == 1]
        title = t("{name} won a race.", name=name(winners[0]))
        title = title if len(winners) == 1 else t("A race ended in a tie.")
    elif isinstance(report, reports.DayReport):
        lines, total = [line for line in lines if line.place <= DAYS_WINNERS], report.total
        title = t("The daily challenge of {day} has closed.", day=date.fromisoformat(report.day))
    else:
        total = report.total
        title = t("The tournament {name} is over.", name=isolated(quote(report.name)))
    title = language.write(title)
    rows = [language.write(_row(line, name(line))) for line in lines[:MOST_LINES]]
    while len("\n".join([title, *rows]).encode("utf-16-le")) > 2 * MOST_UNITS:
        rows.pop()
    if (count := total - len(rows)) > 0:
        rows.append(t("{count} other took part.", "{count} others took part.", count=count))
    return "\n".join([title, *map(language.write, rows)])


def _daily_words(line: RaceLine, name: str, day: date) -> str:
    run = {"name": name, "day": day, "time": clock(line.ms), "count": line.left}
    words = t("{name} cleared the daily challenge of {day} in {time}.", **run)
    if line.left:
        words = t(
            "{name} played the daily challenge of {day}, and had {count} card left.",
            "{name} played the daily challenge of {day}, and had {count} cards left.",
            **run,
        )
    return joined("\n", [words, t("That run is on no leaderboard.") if line.unranked else None])


def _row(line: Line, name: str) -> str:
    # `#1` and not `1.`, which Discord would take for a list, and number afresh after a tie.
    who = {"place": line.place, "name": name}
    if isinstance(line, reports.TournamentLine):
        who["count"] = round(line.points)
        return t("#{place} {name}: {count} point", "#{place} {name}: {count} points", **who)
    if not line.left:
        return t("#{place} {name}: cleared in {time}", time=clock(line.ms), **who)
    who["count"] = line.left
    return t("#{place} {name}: {count} card left", "#{place} {name}: {count} cards left", **who)
