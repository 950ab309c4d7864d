"""The table of requests: each one's handler, and the limits that it is charged to.

`hello` and `move` are not here. The session serves those itself: the first because there is no
caller yet, and the second for speed.
"""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from basepyramid_protocol import events, requests
from basepyramid_server.node.api.caller import Caller
from basepyramid_server.node.api.handlers import (
    account,
    analysis,
    challenges,
    clubs,
    league,
    pacers,
    results,
    rooms,
    tournaments,
)
from basepyramid_server.node.live.names import players_named_in
from basepyramid_server.node.net.connection import Outgoing
from basepyramid_server.node.net.rate_limits import AddressLimit
from basepyramid_server.node.own_site import members
from basepyramid_server.node.rooms.start_costs import paid_by
from basepyramid_server.node.runtime.limits import LOOKUP_COST, REQUEST_COST


class Route(NamedTuple):
    # Gives its answer, or None if it has seen to that itself, as when a room's feed answers.
    handler: Callable[[Caller, Any], Awaitable[events.Event | None]]
    # Of the caller's address. Every request is also charged to its connection's `messages` and
    # its address's `frames` and `traffic`, and pays for any race that it starts.
    limits: tuple[AddressLimit, ...] = ()


HANDLERS: dict[type, Route] = {
    requests.Create: Route(rooms.create, ("new_rooms",)),
    requests.Configure: Route(rooms.configure),
    requests.Hold: Route(rooms.hold),
    requests.Join: Route(rooms.join),
    requests.Watch: Route(rooms.watch),
    requests.Leave: Route(rooms.leave),
    requests.Ready: Route(rooms.ready),
    requests.Resign: Route(rooms.resign),
    requests.Undo: Route(rooms.undo, ("lookups",)),
    requests.Rematch: Route(rooms.rematch),
    requests.Start: Route(rooms.start),
    requests.Kick: Route(rooms.kick),
    requests.HideName: Route(rooms.hide_name, ("lookups",)),
    requests.AddBot: Route(rooms.add_bot),
    requests.Lock: Route(rooms.lock),
    requests.HandOver: Route(rooms.hand_over),
    requests.Away: Route(rooms.away),
    requests.Seat: Route(rooms.seat, ("lookups",)),
    requests.Results: Route(results.unseen, ("lookups",)),
    requests.ResultSeen: Route(results.note_seen, ("lookups",)),
    requests.History: Route(rooms.history),
    requests.Pacers: Route(pacers.pacers, ("lookups", "replays")),
    requests.Rooms: Route(rooms.public_rooms, ("lookups",)),
    requests.Happening: Route(league.happening, ("lookups",)),
    requests.Quick: Route(league.quick, ("races",)),
    requests.Cancel: Route(league.cancel),
    requests.CreateChallenge: Route(challenges.create, ("new_challenges", "replays")),
    requests.Challenge: Route(challenges.challenge, ("lookups",)),
    requests.AcceptChallenge: Route(challenges.accept, ("new_rooms",)),
    requests.Challenges: Route(challenges.listed, ("lookups",)),
    requests.SendBack: Route(challenges.send_back, ("new_challenges", "new_rooms")),
    requests.RaceLater: Route(challenges.race_later, ("new_challenges", "new_rooms")),
    requests.Daily: Route(league.daily, ("new_rooms",)),
    requests.Practice: Route(league.practice, ("new_rooms",)),
    requests.Ghost: Route(league.ghost, ("new_rooms",)),
    requests.Retry: Route(league.retry, ("new_rooms",)),
    requests.Day: Route(league.day, ("lookups",)),
    requests.Recap: Route(league.recap, ("lookups", "replays")),
    requests.Trap: Route(analysis.trap, ("analyses",)),
    requests.Leaderboard: Route(league.leaderboard, ("lookups",)),
    requests.Ladder: Route(league.ladder, ("lookups",)),
    requests.Replay: Route(league.replay, ("lookups", "replays")),
    requests.Review: Route(analysis.review, ("analyses",)),
    requests.Outlooks: Route(analysis.outlooks, ("analyses", "replays")),
    requests.Hint: Route(analysis.hint, ("analyses",)),
    requests.Clubs: Route(clubs.list_clubs, ("lookups",)),
    requests.CreateClub: Route(clubs.create, ("lookups", "new_rooms")),
    requests.Invitation: Route(clubs.invitation, ("lookups",)),
    requests.JoinClub: Route(clubs.join, ("lookups",)),
    requests.LeaveClub: Route(clubs.leave, ("lookups",)),
    requests.RemoveMember: Route(clubs.remove_member, ("lookups",)),
    requests.CreateTournament: Route(tournaments.create, ("new_tournaments",)),
    requests.JoinTournament: Route(tournaments.join, ("lookups",)),
    requests.FollowTournament: Route(tournaments.follow, ("lookups",)),
    requests.PlayTournaments: Route(tournaments.play_all, ("lookups",)),
    requests.LeaveTournament: Route(tournaments.leave, ("lookups", "account_changes")),
    requests.StartTournament: Route(tournaments.start, ("lookups", "account_changes")),
    requests.ManageTournament: Route(tournaments.manage, ("lookups", "account_changes")),
    requests.NextDeal: Route(tournaments.next_deal, ("new_rooms",)),
    requests.WatchLeaders: Route(tournaments.watch_leaders, ("lookups", "replays")),
    requests.Standings: Route(tournaments.standings, ("lookups",)),
    requests.Tournaments: Route(tournaments.listed, ("lookups",)),
    requests.Feed: Route(tournaments.results, ("lookups", "replays")),
    requests.Ping: Route(account.ping),
    requests.Profile: Route(account.profile, ("lookups",)),
    requests.Rename: Route(account.rename, ("account_changes",)),
    requests.Link: Route(account.link, ("account_changes",)),
    requests.Recovery: Route(account.recovery, ("account_changes",)),
    requests.Account: Route(account.account, ("lookups",)),
    requests.SignOut: Route(account.sign_out, ("account_changes",)),
    requests.Recognise: Route(account.recognise, ("lookups", "replays")),
    requests.Export: Route(account.export, ("lookups", "replays")),
    requests.Report: Route(account.report, ("account_changes",)),
    requests.About: Route(account.about, ("lookups",)),
    requests.Forget: Route(account.forget),
}


def cost_of(asked: requests.Request) -> int:
    """Gives what a request takes from `traffic`: less if `lookups` holds it back as well."""
    route = HANDLERS.get(type(asked))
    return LOOKUP_COST if route and "lookups" in route.limits else REQUEST_COST


async def serve(caller: Caller, asked: requests.Request) -> None:
    handler, limits = HANDLERS[type(asked)]
    members.check_request(caller.services.site, caller.player, asked)
    for limit in limits:
        await caller.address.charge(limit)
    with paid_by(caller.address):
        answer = await handler(caller, asked)
    if answer is not None:
        caller.connection.answer(Outgoing(answer))
        caller.connection.note_named(players_named_in(answer))
