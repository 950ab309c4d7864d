"""Ratings: OpenSkill's Plackett-Luce model, with its default parameters."""

from collections.abc import Sequence

from msgspec import Struct
from openskill.models import PlackettLuce

PROVISIONAL_RACES = 5
FIRST_POINTS = 1500
POINTS_PER_MU = 40

_MODEL = PlackettLuce()


class Rating(Struct, frozen=True, array_like=True):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    races: int = 0

    @property
    def points(self) -> int:
        return round(FIRST_POINTS + POINTS_PER_MU * (self.mu - _MODEL.mu))

    @property
    def provisional(self) -> bool:
        return self.races < PROVISIONAL_RACES


def rate(before: Sequence[Rating], places: Sequence[int]) -> list[Rating]:
    teams = [[_MODEL.rating(rating.mu, rating.sigma)] for rating in before]
    after = _MODEL.rate(teams, ranks=[float(place) for place in places])
    return [
        Rating(new.mu, new.sigma, old.races + 1) for [new], old in zip(after, before, strict=True)
    ]
