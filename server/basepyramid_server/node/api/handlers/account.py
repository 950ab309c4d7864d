"""Saying hello, and what a player can do with their own account."""

from contextlib import suppress

from websockets.frames import CloseCode

from basepyramid_protocol import Code, Refusal, codes, events, requests
from basepyramid_protocol.errors import bad_input
from basepyramid_protocol.release import RELEASE
from basepyramid_protocol.sentences import t
from basepyramid_server.node.api.caller import Caller
from basepyramid_server.node.net.connection import Connection, Outgoing
from basepyramid_server.node.net.rate_limits import AddressLimits
from basepyramid_server.node.own_site import members
from basepyramid_server.node.services import Services
from basepyramid_server.race.connection_ids import connection_id
from basepyramid_server.race.names.generated_names import generated_name
from basepyramid_server.race.names.reserved_names import BANNED, DELETED, check_not_reserved
from basepyramid_server.race.room import Guest
from basepyramid_server.store.clubs import NoSuchClub
from basepyramid_server.store.credentials import Link, digest_of
from basepyramid_server.store.players import NameIsFixed


async def hello(
    asked: requests.Hello,
    connection: Connection,
    services: Services,
    address: AddressLimits,
    lan_address: str | None,
) -> Caller:
    """Finds or makes the player, welcomes them, and gives the caller for their later requests."""
    credentials = services.store.credentials
    await address.check_everywhere(services.updater.live_nodes)
    try:
        found = await _find_or_make_player(asked, services, address)
    except Refusal as refusal:
        raise services.with_contact(refusal) from None
    player, name = found.player, found.name
    wanted = asked.name or name
    if members.looks_marked(services.site, wanted):  # it dates from before there were members
        wanted = generated_name(player)
    if wanted != name and not codes.is_member_id(player):
        address.spend_here("account_changes")
        with suppress(NameIsFixed):  # `welcome` says what it is
            await services.store.players.rename(player, wanted)
            name = wanted
    if (token := asked.token) is None:
        token = await credentials.issue_token(player)
        await credentials.renew(found, digest_of(token))
        await credentials.note_visit(player, digest_of(token), asked.device)
    connection.id = connection_id(player, asked.window, asked.attempt, connection.id)
    welcome = events.Welcome(player, name, token, services.database.now(), lan_address)
    welcome.public_url = services.site.public_url
    welcome.language, welcome.version = connection.language.tag, RELEASE
    connection.answer(Outgoing(welcome))
    guest = Guest(player, name, asked.bot, asked.wait, asked.guide)
    return Caller(connection, guest, digest_of(token), services, address)


async def without_hello(
    asked: requests.Request, connection: Connection, services: Services, address: AddressLimits
) -> None:
    """Exports or deletes the player whose token is given. A ban takes away neither right."""
    if not isinstance(asked, requests.Export | requests.Forget) or asked.token is None:
        raise bad_input(t("Say hello first."))
    address.spend_here("replays")
    player = await services.store.credentials.holder_of(asked.token)
    if isinstance(asked, requests.Export):
        connection.answer(Outgoing(await services.accounts.export(player)))
    else:
        members.check_may_forget(services.site, player)
        await _delete(player, connection, services)


def _check_name(name: str, services: Services) -> None:
    check_not_reserved(name, services.languages.in_each(DELETED, BANNED))
    members.check_guests_name(services.site, name)
    services.blocked_words.check(name)


def _check_no_token(asked: requests.Export | requests.Forget) -> None:
    """Refuses a token after `hello`, as it might name another player than the one acted on."""
    if asked.token is not None:
        raise bad_input(t("This connection has said hello, so leave the token out."))


async def _delete(player: str, connection: Connection, services: Services) -> None:
    await services.accounts.delete(player)
    connection.answer(Outgoing(events.Forgotten()))
    connection.close("forgotten", CloseCode.NORMAL_CLOSURE)


async def _find_or_make_player(
    asked: requests.Hello, services: Services, address: AddressLimits
) -> Link:
    credentials = services.store.credentials
    if asked.token is not None:
        player = await credentials.holder_of(asked.token)
        name = await credentials.note_visit(player, digest_of(asked.token), asked.device)
        if asked.name not in (None, name) and not codes.is_member_id(player):
            _check_name(str(asked.name), services)
        return Link(player, name)
    _check_name(asked.name or "", services)  # before a code is used up
    if (code := asked.link if asked.recovery is None else asked.recovery) is not None:
        is_recovery = asked.recovery is not None or codes.tidy_recovery_code(code)
        async with address.guessing():
            return await (credentials.recover if is_recovery else credentials.follow_link)(code)
    await address.spend("new_players")
    services.metrics.new_players.inc()
    return Link(*await services.store.players.create(asked.name))


async def ping(caller: Caller, asked: requests.Ping) -> events.Pong:
    return events.Pong(caller.services.database.now())


async def profile(caller: Caller, asked: requests.Profile) -> events.Profile:
    await caller.membership.count_last_race()
    return await caller.services.queries.profile(asked, caller.player)


async def rename(caller: Caller, asked: requests.Rename) -> events.Profile:
    _check_name(asked.name, caller.services)
    await caller.services.store.players.rename(caller.player, asked.name)
    await caller.membership.rename(asked.name)
    return await caller.services.queries.profile(requests.Profile(), caller.player)


async def link(caller: Caller, asked: requests.Link) -> events.Link:
    credentials = caller.services.store.credentials
    return events.Link(*await credentials.issue_link(caller.player, caller.token_digest))


async def recovery(caller: Caller, asked: requests.Recovery) -> events.Recovery:
    code = await caller.services.store.credentials.issue_recovery(caller.player)
    return events.Recovery(codes.in_groups(code))


async def account(caller: Caller, asked: requests.Account) -> events.Account:
    await caller.membership.count_last_race()
    accounts = caller.services.accounts
    return await accounts.account(caller.player, caller.token_digest, stakes=asked.stakes)


async def sign_out(caller: Caller, asked: requests.SignOut) -> events.Account:
    if asked.device and caller.token_digest.startswith(asked.device):
        raise bad_input(t("That is this device. Sign it out from another."))
    await caller.services.store.credentials.sign_out(caller.player, asked.device)
    return await account(caller, requests.Account())


async def recognise(caller: Caller, asked: requests.Recognise) -> events.Recognised:
    """Leaves members out, so that the next person at a shared computer is never offered one."""
    holders = []
    for token in asked.tokens:
        try:
            player, name = await caller.services.store.credentials.recognise(token)
            if not codes.is_member_id(player):
                holders.append(events.Holder(token, player, name))
        except Refusal as refusal:
            if refusal.code == Code.UNAVAILABLE:
                raise
    return events.Recognised(holders)


async def export(caller: Caller, asked: requests.Export) -> events.Export:
    _check_no_token(asked)
    await caller.membership.count_last_race()
    return await caller.services.accounts.export(caller.player)


async def report(caller: Caller, asked: requests.Report) -> events.Reported:
    if asked.player == caller.player:
        raise bad_input(t("That is your own name. You can change it in your profile."))
    store = caller.services.store
    if asked.club is not None and not await store.club_reports.add(caller.player, asked.club):
        raise NoSuchClub(t("There is no such club. It may have closed."))
    if asked.player is not None and not await store.reports.add(caller.player, asked.player):
        raise Refusal(Code.NO_SUCH_PLAYER, t("There is no such player. They may have left."))
    return events.Reported()


async def about(caller: Caller, asked: requests.About) -> events.About:
    return caller.services.about


async def forget(caller: Caller, asked: requests.Forget) -> None:
    _check_no_token(asked)
    members.check_may_forget(caller.services.site, caller.player)
    await caller.membership.step_out()
    await caller.search.stop()
    await _delete(caller.player, caller.connection, caller.services)
