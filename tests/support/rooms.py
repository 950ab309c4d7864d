"""Rooms as plain values, with no server."""

from basepyramid_protocol import requests
from basepyramid_protocol.cards import DRAW
from basepyramid_server.race import new_rooms, seating, timing
from basepyramid_server.race.room import Attendance, Guest, Played

START = 1_000_000


def lobby(players="ab", **options):
    asked = requests.Create(**{"seats": len(players), "seed": "1", "countdown_s": 0} | options)
    ids = new_rooms.NewRoomIds("CODE", "WATCH", "race", START, 5)
    room = new_rooms.hosted(ids, asked, Guest(players[0], players[0]), "link")
    for player in players[1:]:
        seating.join(room, Guest(player, player), "link")
    room.attendance["node"] = Attendance(frozenset(players))
    return room


def racing(players="ab", **options):
    room = lobby(players, **options)
    for player in players:
        seating.set_ready(room, player, True)
    timing.begin_countdown(room, START)
    timing.begin_race_if_due(room, START)
    return room


def play(room, player, ms, left, status="playing"):
    room.seat_of(player).score.record(Played(DRAW, left, status, ms))
    timing.advance(room, START + ms)
