"""The server's bots, one row each, weakest first. The clients' lists come from here."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Level: TypeAlias = Literal["novice", "casual", "steady", "careful", "keen", "shrewd", "sharp"]


@dataclass(frozen=True)
class BotLevel:
    name: Level
    summary: str  # how it plays, in one line for players


LEVELS: dict[Level, BotLevel] = {
    level.name: level
    for level in (
        BotLevel("novice", "Takes any pair, slowly."),
        BotLevel("casual", "Plays sensibly about half of the time."),
        BotLevel("steady", "Plays sensibly, with no look-ahead."),
        BotLevel("careful", "Often sees a trap coming, and half remembers the stock."),
        BotLevel("keen", "Seldom strands a card, and remembers more of the stock."),
        BotLevel("shrewd", "Saves its base until it has seen the stock, then plans."),
        BotLevel("sharp", "Reads the whole stock first, and nearly always clears."),
    )
}
