"""A tournament as a calendar file."""

from datetime import UTC, datetime, timedelta
from http import HTTPStatus

from aiohttp.web import Response

from basepyramid_protocol import bad_input, codes, t
from basepyramid_server.features.tournaments.store import TournamentSnapshot
from basepyramid_server.languages.language import Language
from basepyramid_server.net.responses import respond

REMINDER = timedelta(minutes=10)


def serve(stored: TournamentSnapshot, typed: str, root: str, language: Language) -> Response:
    """Gives its one date. `root` is the site's address, and the link has the code asked for."""
    from icalendar import Alarm, Calendar, Event  # slow to import, and seldom needed

    tournament, terms = stored.tournament, stored.tournament.terms
    if tournament.starts_at is None:
        raise bad_input(t("That tournament has no set time."))
    round_s = terms.countdown_s + terms.time_limit_s + terms.break_s
    length_s = terms.rounds * round_s if tournament.is_together else terms.open_s
    start = datetime.fromtimestamp(tournament.starts_at // 1000, UTC)
    link = f"{root}/t/{codes.tidy_code(typed)}"

    calendar, event, alarm = Calendar(), Event(), Alarm()
    calendar.add("prodid", "-//basepyramid//tournaments//EN")
    calendar.add("version", "2.0")
    event.add("uid", f"{tournament.watch_code}@basepyramid")
    event.add("dtstamp", datetime.fromtimestamp(stored.now // 1000, UTC))
    event.add("dtstart", start)
    event.add("dtend", start + timedelta(seconds=length_s))
    event.add("summary", terms.name)
    words = t("A Base Pyramid Solitaire tournament: {link}", link=link)
    event.add("description", language.write(words))
    event.add("url", link)
    alarm.add("action", "DISPLAY")
    alarm.add("description", terms.name)
    alarm.add("trigger", -REMINDER)
    event.add_component(alarm)
    calendar.add_component(event)
    response = respond(HTTPStatus.OK, "text/calendar; charset=utf-8", calendar.to_ical())
    response.headers["Content-Disposition"] = 'attachment; filename="tournament.ics"'
    return response
