"""Puts an item into a sentence, with its one next step. Both clients and every push show these."""

from basepyramid_protocol import events, joined, t
from basepyramid_protocol.fields import fields_for
from basepyramid_server.features.inbox.rules.items import Item
from basepyramid_server.race.names.naming import isolated, known_as


def message(item: Item, name: str | None) -> events.InboxItem:
    text = _sentence(item, known_as(isolated(name)) if name else t("Somebody"))
    return events.InboxItem(
        *(item.id, item.kind, item.at, item.seen, text, *_step(item)),
        player=item.alias or item.player,
        name=name,
        **fields_for(events.InboxItem, item, "kind", "seen", "player"),
    )


def _sentence(item: Item, name: str) -> str:
    title = isolated(item.title)
    match item.kind:
        case "your_turn":
            return t("{name} challenges you. It is your turn.", name=name)
        case "answered":
            return joined(" ", [t("{name} raced your run.", name=name), _duel(item)])
        case "declined":
            return t("{name} declined your challenge.", name=name)
        case "matched":
            raced = t("{name} raced your waiting run.", name=name)
            return joined(" ", [raced, _duel(item), _rating(item)])
        case "lapsed":
            return t("Your waiting run found no rival, so it is unrated.")
        case "result":
            return joined(" ", [t("Your race is over."), _standing(item)])
        case "removed_from_club":
            return t("You were removed from the club {club}.", club=title)
        case "club_closed":
            return t("The server's operator has closed your club, {club}.", club=title)
        case "tournament_soon":
            return t("{name} is about to start.", name=title)
        case "tournament":
            return t("You are in {name}.", name=title)
        case "round":
            return t("Round {round} of {name} is on.", round=item.number, name=title)
        case "removed_from_tournament":
            return t("You are no longer in {name}.", name=title)
        case "daily":
            return t("Today's daily challenge is waiting for you.")
        case "report":
            return t("A name has been reported.")


def _step(item: Item) -> tuple[str, str]:
    """Gives the words for the next step, and its page."""
    if item.challenge:
        return t("Play") if item.kind == "your_turn" else t("See it"), f"c/{item.challenge}"
    if item.tournament:
        steps = {"round": t("Play now"), "removed_from_tournament": t("See it")}
        return steps.get(item.kind, t("Return")), f"t/{item.tournament}"
    if item.race:
        return t("See it"), f"replay/{item.race}"
    if item.club:
        return t("Your clubs"), "clubs"
    return (t("Play"), "daily") if item.kind == "daily" else (t("See it"), "admin")


def _duel(item: Item) -> str | None:
    words = {"won": t("You won."), "lost": t("You lost."), "tied": t("It was a tie.")}
    return words[item.result] if item.result else None


def _rating(item: Item) -> str | None:
    return None if item.number is None else t("Rating {change}.", change=f"{item.number:+}")


def _standing(item: Item) -> str:
    if item.result:
        return joined(" ", [_duel(item), _rating(item)])
    if item.place:
        return t("You came #{place} of {players}.", place=item.place[0], players=item.place[1])
    if item.number:
        return t("You had {count} card left.", "You had {count} cards left.", count=item.number)
    return t("You cleared the board!")
