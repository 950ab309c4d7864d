"""Tells followers how a round stands across all its heats. It does no I/O."""

from collections.abc import Mapping
from typing import NamedTuple

from basepyramid_protocol import events
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.features.tournaments.rules.standings import shown_names
from basepyramid_server.features.tournaments.rules.state import Tournament

LEADERS = 10

_MS_BITS = 32


class LiveScore(NamedTuple):
    """Sorts as the standings do. It only ever falls, so an old one can be told from a new."""

    left: int
    ms: int
    playing: bool

    def packed(self) -> int:
        return (self.left << _MS_BITS | self.ms) * 2 + self.playing

    @classmethod
    def unpacked(cls, score: bytes) -> "LiveScore":
        mark, playing = divmod(int(float(score)), 2)
        return cls(*divmod(mark, 1 << _MS_BITS), bool(playing))


class Field:
    def __init__(
        self, tournament: Tournament, scores: Mapping[str, LiveScore], names: Mapping[str, str]
    ) -> None:
        """`scores` are in order, the best first."""
        self._round, self._runners = tournament.round, list[events.Runner]()
        self._indexes = {player: index for index, player in enumerate(scores)}
        self._naming = naming = tournament.naming
        shown = shown_names(naming, {player: names[player] for player in scores})
        cards, place, before = VARIANTS[tournament.terms.variant].goal, 0, None
        for index, (player, (left, ms, playing)) in enumerate(scores.items()):
            place, before = place if (left, ms) == before else index + 1, (left, ms)
            (name, twin), hidden = shown[player], naming.hides(player)
            self._runners.append(
                events.Runner(place, player, name, min(left, cards), playing, hidden, twin)
            )
        self._playing = [runner for runner in self._runners if runner.playing]

    def seen_by(self, player: str, code: str, *, plays: bool) -> events.Field:
        """A connection that plays no round, such as a projector's, is always shown the leaders."""
        index, runners = self._indexes.get(player), self._runners
        field = events.Field(self._round, len(runners), runners[:LEADERS], None, code)
        field.playing = len(self._playing)
        if index is not None:
            field.place = runners[index].place
        if plays and index is not None and runners[index].playing:
            field.runners = runners[max(0, index - 1) : index + 2]
        elif self._playing:
            field.leader = self._playing[0]
        return self._naming.for_reader(field, player)
