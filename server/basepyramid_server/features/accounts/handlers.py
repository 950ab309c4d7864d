"""Saying hello, and what a player can do with their own account."""

from contextlib import suppress

from websockets.frames import CloseCode

from basepyramid_protocol import Code, Refusal, bad_input, codes, events, requests, t
from basepyramid_protocol.release import RELEASE
from basepyramid_server.features.accounts import members
from basepyramid_server.features.accounts.credentials import CredentialStore, Link, digest_of
from basepyramid_server.features.accounts.newcomers import check_join_code
from basepyramid_server.features.accounts.operators import OperatorStore, check_is_no_operator
from basepyramid_server.features.accounts.player_data import delete_player, export_player, stakes_of
from basepyramid_server.features.accounts.watching import AccountWatch, with_contact
from basepyramid_server.features.careers.profile import profile
from basepyramid_server.features.careers.store import CareerStore
from basepyramid_server.features.clubs.store import ClubStore
from basepyramid_server.features.daily.attempts import DailyAttempts
from basepyramid_server.features.daily.store import DailyStore
from basepyramid_server.features.notifications.subscriptions import SubscriptionStore
from basepyramid_server.features.quick.search import MatchSearch
from basepyramid_server.net.connection import Connection, Outgoing
from basepyramid_server.net.dispatch import Caller, Requester, handler
from basepyramid_server.net.rate_limits import AddressLimits
from basepyramid_server.net.routes import route
from basepyramid_server.race.connection_ids import connection_id
from basepyramid_server.race.names.naming import generated_name
from basepyramid_server.race.names.reserved_names import BANNED, DELETED, check_not_reserved
from basepyramid_server.race.room import Guest
from basepyramid_server.rooms.membership import Membership
from basepyramid_server.rooms.updates import RoomUpdater
from basepyramid_server.runtime.player_parts import PLAYER_MADE
from basepyramid_server.runtime.services import Services
from basepyramid_server.store.players import NameIsFixed, is_guests_name


async def hello(
    asked: requests.Hello,
    connection: Connection,
    services: Services,
    address: AddressLimits,
    lan_address: str | None,
) -> Caller:
    """Finds or makes the player, welcomes them, and gives the caller for their later requests."""
    await address.check_everywhere(services[RoomUpdater].live_nodes)
    try:
        player, name, token = await _sign_in(asked, services, address)
    except Refusal as refusal:
        raise with_contact(services, refusal) from None
    connection.id = connection_id(player, asked.window, asked.attempt, connection.id)
    welcome = events.Welcome(player, name, token, services.database.now(), lan_address)
    welcome.public_url, welcome.join_code = services.site.public_url, services.site.join_code
    welcome.language, welcome.version = connection.language.tag, RELEASE
    welcome.temporary = services.settings.temporary
    if services.settings.rate_limits:
        welcome.message_burst, welcome.message_rate = services.limits.messages
    connection.answer(Outgoing(welcome))
    guest = Guest(player, name, asked.bot, asked.wait, asked.guide)
    caller = Caller(services, address, player, connection, guest, digest_of(token))
    if player:
        caller[AccountWatch].start()
    return caller


async def _sign_in(
    asked: requests.Hello, services: Services, address: AddressLimits
) -> tuple[str, str, str]:
    """Gives the player's id, name and token. All are empty for a newcomer who only reads."""
    if asked.token is None and asked.link is None and asked.recovery is None:
        await check_join_code(services.site, asked.join_code, address)
        if asked.read_only:
            return "", "", ""
    found = await _find_or_make_player(asked, services, address)
    player, name, credentials = found.player, found.name, services[CredentialStore]
    wanted = asked.name or name
    if members.looks_marked(services.site, wanted):  # it dates from before there were members
        wanted = generated_name(player)
    if wanted != name and not codes.is_member_id(player):
        address.spend_here("account_changes")
        with suppress(NameIsFixed):  # `welcome` says what it is
            await services.players.rename(player, wanted)
            name = wanted
    if (token := asked.token) is None:
        # A device with two tokens would be listed twice, and could outlast being signed out.
        token = await credentials.token_among(asked.held or [], player)
        token = token or await credentials.issue_token(player)
        await credentials.renew(found, digest_of(token))
        await credentials.note_visit(player, digest_of(token), asked.device)
    return player, name, token


async def without_hello(
    asked: requests.Request, connection: Connection, services: Services, address: AddressLimits
) -> None:
    """Exports or deletes the player whose token is given. A ban takes away neither right."""
    if not isinstance(asked, requests.Export | requests.Forget) or asked.token is None:
        raise bad_input(t("Say hello first."))
    address.spend_here("replays")
    player = await services[CredentialStore].holder_of(asked.token)
    if isinstance(asked, requests.Export):
        connection.answer(Outgoing(await export_player(services, player)))
    else:
        members.check_may_forget(services.site, player)
        await _delete(player, connection, services)


def _check_name(name: str, services: Services) -> None:
    check_not_reserved(name, services.languages.in_each(DELETED, BANNED))
    if members.looks_marked(services.site, name):
        raise bad_input(t("A tick or (member) marks a member here. Choose a name without it."))
    services.blocked_words.check(name)


def _check_no_token(asked: requests.Export | requests.Forget) -> None:
    """Refuses a token after `hello`, as it might name another player than the one acted on."""
    if asked.token is not None:
        raise bad_input(t("This connection has said hello, so leave the token out."))


async def _delete(player: str, connection: Connection, services: Services) -> None:
    await delete_player(services, player)
    connection.answer(Outgoing(events.Forgotten()))
    connection.close("forgotten", CloseCode.NORMAL_CLOSURE)


async def _find_or_make_player(
    asked: requests.Hello, services: Services, address: AddressLimits
) -> Link:
    credentials = services[CredentialStore]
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
    made = Link(*await services.players.create(asked.name))
    await PLAYER_MADE.run(services, made.player)
    return made


@handler("account_changes")
async def rename(caller: Caller, asked: requests.Rename) -> events.Profile:
    if codes.is_member_id(caller.player):
        raise Refusal(Code.LOCKED, t("Your name comes from your account. Change it there."))
    _check_name(asked.name, caller.services)
    await caller.services.players.rename(caller.player, asked.name)
    await caller[Membership].rename(asked.name)
    return await profile(caller, requests.Profile())


async def _check_may_have_codes(caller: Caller) -> None:
    if codes.is_member_id(caller.player):  # a code would outlast their sign-in
        raise Refusal(Code.LOCKED, t("Your account signs you in on any device."))
    await check_is_no_operator(caller.services, caller.player)


@handler("account_changes")
async def link(caller: Caller, asked: requests.Link) -> events.Link:
    await _check_may_have_codes(caller)
    credentials = caller.services[CredentialStore]
    return events.Link(*await credentials.issue_devices_link(caller.player, caller.token_digest))


@handler("account_changes")
async def recovery(caller: Caller, asked: requests.Recovery) -> events.Recovery:
    await _check_may_have_codes(caller)
    code = await caller.services[CredentialStore].issue_recovery(caller.player)
    return events.Recovery(codes.in_groups(code))


@handler("lookups", after_last_race=True)
async def account(caller: Caller, asked: requests.Account) -> events.Account:
    services, player = caller.services, caller.player
    devices = [
        events.Device(one.id, one.name, one.seen_at, one.digest == caller.token_digest)
        for one, *_ in await services[CredentialStore].devices(player, caller.token_digest)
    ]
    has_recovery = await services[CredentialStore].has_recovery(player)
    career = await services[CareerStore].load(player, days=())
    played = await services[DailyStore].played(player, await services[DailyAttempts].today())
    has_played = career and (played.bits.bit_count() >= 2 or career.tallies["races"] >= 5)
    much_to_lose = bool(has_played or await services[ClubStore].of(player))
    stakes = await stakes_of(services, player) if asked.stakes else []
    is_operator = await services[OperatorStore].has(player)
    return events.Account(devices, has_recovery, stakes, much_to_lose, is_operator)


@handler("account_changes", after_last_race=True)
async def sign_out(caller: Caller, asked: requests.SignOut) -> events.Account:
    credentials = caller.services[CredentialStore]
    await credentials.sign_out(caller.player, asked.device, caller.token_digest)
    return await account(caller, requests.Account())


@handler("lookups", "replays")
async def recognise(caller: Caller, asked: requests.Recognise) -> events.Recognised:
    """Leaves members out, so that the next person at a shared computer is never offered one."""
    holders = []
    for token in asked.tokens:
        try:
            player, name = await caller.services[CredentialStore].recognise(token)
            if not codes.is_member_id(player):
                is_blank = is_guests_name(name) and not await stakes_of(caller.services, player)
                holders.append(events.Holder(token, player, name, is_blank))
        except Refusal as refusal:
            if refusal.code == Code.UNAVAILABLE:
                raise
    return events.Recognised(holders)


@handler("lookups", "replays", after_last_race=True)
async def export(caller: Caller, asked: requests.Export) -> events.Export:
    _check_no_token(asked)
    return await export_player(caller.services, caller.player)


@handler("lookups")
@route("GET", "about")
async def about(caller: Requester, asked: requests.About) -> events.About:
    """Who runs the server."""
    its = caller.services.settings
    facts = its.contact, its.privacy_notice, its.guest_days, its.replay_days, RELEASE
    return events.About(*facts, await caller.services[SubscriptionStore].public_key())


@handler()
async def forget(caller: Caller, asked: requests.Forget) -> None:
    _check_no_token(asked)
    members.check_may_forget(caller.services.site, caller.player)
    await caller[Membership].step_out()
    await caller[MatchSearch].close()
    await _delete(caller.player, caller.connection, caller.services)
