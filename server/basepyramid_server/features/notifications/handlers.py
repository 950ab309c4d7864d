"""Turning notifications on and off."""

from basepyramid_protocol import bad_input, codes, events, requests, t
from basepyramid_server.features.notifications import reminders
from basepyramid_server.features.notifications.subscriptions import Subscription, SubscriptionStore
from basepyramid_server.net.dispatch import Caller, handler


@handler("account_changes")
async def subscribe(caller: Caller, asked: requests.SubscribePush) -> events.Subscribed:
    language = caller.connection.language.tag
    subscription = Subscription(asked.endpoint, asked.p256dh, asked.auth, language)
    if not subscription.is_allowed(caller.services.settings.push_origins):
        raise bad_input(t("This server does not send to that browser's push service."))
    try:
        subscription.encrypt(b"test")
    except ValueError:
        raise bad_input(t("Give p256dh and auth as the browser made them, in base64url.")) from None
    await caller.services[SubscriptionStore].save(caller.player, _device(caller), subscription)
    return await _subscribed(caller)


@handler("account_changes")
async def unsubscribe(caller: Caller, asked: requests.UnsubscribePush) -> events.Subscribed:
    store = caller.services[SubscriptionStore]
    await store.end(caller.player, _device(caller))
    if not await store.of(caller.player):
        await reminders.end_reminder(caller.services, caller.player)
    return await _subscribed(caller)


@handler("account_changes")
async def remind(caller: Caller, asked: requests.Remind) -> events.Subscribed:
    if asked.hour is None:
        await reminders.end_reminder(caller.services, caller.player)
    else:
        await reminders.set_reminder(caller.services, caller.player, asked.hour, asked.time_zone)
    return await _subscribed(caller)


async def _subscribed(caller: Caller) -> events.Subscribed:
    devices = await caller.services[SubscriptionStore].of(caller.player)
    hour = await reminders.hour_of(caller.services, caller.player)
    return events.Subscribed(_device(caller) in devices, hour)


def _device(caller: Caller) -> str:
    return caller.token_digest[: codes.DEVICE_ID_LENGTH]
