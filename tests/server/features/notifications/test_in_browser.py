"""Phones on an origin that Chromium trusts, so that they have a service worker."""

import json
import re

import pytest
from playwright.async_api import expect

from basepyramid_server.features.outbox import sender
from basepyramid_server.node.http import site
from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.pushes import PushService
from tests.support.tabs import PHONE
from tests.support.wire import until

pytestmark = pytest.mark.fixed_day

# Chromium's own push service is out of reach, so the page is given a subscription to the stand-in.
SUBSCRIBED = """const { endpoint, ...keys } = %s;
const made = { endpoint, toJSON: () => ({ keys }), unsubscribe: async () => true };
if (window.PushManager) PushManager.prototype.subscribe = async () => made;
Object.defineProperty(window.Notification ?? {}, "permission", { value: "granted" });"""
# With no screen, Chromium shows no notification, and a worker's badge crashes it. So this goes
# before the worker's own code. It keeps the words of a notification that is asked for, and taps it.
TAPPING = b"""navigator.setAppBadge = async () => {};
registration.showNotification = async (title, options) => {
    await (await caches.open("shown")).put("/shown", new Response(options.body));
    const tap = { notification: { ...options, close() {} }, waitUntil: (it) => it.catch(() => {}) };
    dispatchEvent(Object.assign(new Event("notificationclick"), tap));
};"""
SHOWN = "async () => (await caches.match('/shown')).text()"
IS_KEPT = "async () => Boolean(await caches.match(location.origin + '/', { ignoreVary: true }))"


@pytest.fixture
def service(stack):
    return stack.enter_context(PushService().listening())


@pytest.fixture
async def node(new_node, deals, service, monkeypatch):
    monkeypatch.setattr(sender, "POLL_S", 0.05)
    worker = site.File.of("worker.js", TAPPING + site._static()["worker.js"].body, "no-cache")
    monkeypatch.setitem(site._static(), "worker.js", worker)
    deals(*["1"] * 20)
    return await new_node(max_pace=0, push_origins=(service.origin,))


class Phone:
    def __init__(self, tab, name, node, service):
        self.tab, self.name, self.node, self.service = tab, name, node, service
        self.pushes = 0

    async def race(self, moves):
        await self.tab.has_board()
        await self.tab.play(WON["moves"][:moves])
        await self.tab.has_left(WON["moves"][moves - 1]["left"])
        await self.tab.resign()

    async def turn_on(self):
        await self.tab.shows("Get a notification when it is your turn?")
        await self.tab.press("Turn on")
        await self.tab.shows("Notifications are on")

    async def put_away_for_a_day(self):
        await self.tab.go("/healthz")
        await until(lambda: not self.node.others_than(""))
        await skip(self.node, 86_400)

    async def tap_notification(self, words):
        """Has the service worker show the latest push with these words, and goes where it leads."""

        def pushed():
            own = [post for post in self.service.taken if post.path == f"/{self.name}"]
            return [post for post in own[self.pushes :] if words in post.json["text"]], len(own)

        await until(lambda: pushed()[0])
        [post], self.pushes = pushed()
        page, found = self.tab.page, []
        devtools = await page.context.new_cdp_session(page)
        devtools.on(
            "ServiceWorker.workerRegistrationUpdated", lambda it: found.extend(it["registrations"])
        )
        await self.tab.go("/about")
        await self.tab.shows("What it keeps")
        await page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        await devtools.send("ServiceWorker.enable")
        await until(lambda: found)
        fields = {"origin": self.tab.origin, "registrationId": found[0]["registrationId"]}
        await devtools.send(
            "ServiceWorker.deliverPushMessage", fields | {"data": json.dumps(post.json)}
        )
        await self.tab.is_at(f"/{post.json['path']}")
        assert await page.evaluate(SHOWN) == post.json["text"]


@pytest.fixture
def phone(open_tab, node, service):
    async def open_phone(name, path):
        tab = await open_tab(node, None, device=PHONE, host="localhost")
        await tab.page.context.grant_permissions(["notifications"], origin=tab.origin)
        await tab.page.add_init_script(SUBSCRIBED % json.dumps(service.device(name)))
        await tab.go(path)
        return Phone(tab, name, node, service)

    return open_phone


async def test_two_phones_race_by_one_link_and_then_by_notification_alone(phone, service):
    ann = await phone("Ann", "/")
    await ann.tab.press("Race a friend")
    await ann.tab.fill("Your name", "Ann")
    await expect(ann.tab.page.locator("#banner")).to_be_empty()
    await ann.tab.press("Invite")
    link = re.sub("^http://[^/]+", "", await ann.tab.page.locator("dialog .code").inner_text())
    await ann.tab.press("Close")
    await ann.tab.audit("notifications-offer")
    await ann.turn_on()
    await ann.put_away_for_a_day()

    bob = await phone("Bob", link)
    await bob.tab.page.get_by_label("Your name").fill("Bob")
    await expect(bob.tab.page.locator("main .primary")).to_have_text(
        "Play now, they race you later"
    )
    await bob.tab.audit("lobby-alone")
    await bob.tab.press("Play now")
    await bob.race(1)
    await bob.tab.shows("It is Ann's turn, and they have been told.")
    await bob.turn_on()
    await bob.put_away_for_a_day()

    for turn, (one, other) in enumerate([(ann, bob), (bob, ann)] * 2):
        await one.tap_notification(f"{other.name} challenges you")
        await one.tab.shows(f"{other.name} challenges you")
        await one.tab.press("Start")
        await one.race(2)
        await one.tab.shows(f"Against {other.name}: won {turn // 2 + 1}, lost {(turn + 1) // 2}")
        if turn < 3:
            await one.tab.press("Send one back")
            await one.race(1)
            await one.tab.shows(f"It is {other.name}'s turn")
        await one.put_away_for_a_day()
    items = [(post.path, post.json["item"]) for post in service.tries]
    assert len(items) == len(set(items))


async def test_profile_has_the_switch_and_the_reminder(phone, store):
    tab = (await phone("Ann", "/profile")).tab
    await tab.tap(tab.page.get_by_label("On this device"))
    await tab.page.get_by_label("Remind me of the daily").select_option("19")
    await until(lambda: store.keys("*:reminder:*"))
    await tab.page.reload()
    await expect(tab.page.get_by_label("Remind me of the daily")).to_have_value("19")
    await tab.tap(tab.page.get_by_label("On this device"))
    await until(lambda: not store.keys("*:reminder:*"))


async def test_plain_http_is_told_what_notifications_need(open_tab, node):
    tab = await open_tab(node, "/friend", device=PHONE)
    await tab.press("Invite")
    await tab.press("Close")
    await tab.shows("Notifications need HTTPS")
    await tab.page.reload()
    await tab.shows("Who is here")
    await expect(tab.page.locator("#banner")).to_be_empty()  # never on arrival


async def test_site_opens_with_no_network_and_never_from_its_copy_while_the_server_answers(
    phone, node, new_node
):
    tab = (await phone("Ann", "/")).tab
    await until(lambda: tab.page.evaluate(IS_KEPT))
    spoil = (
        "async () => (await caches.open((await caches.keys())[0])).put('/', new Response('Old'))"
    )
    kept = await tab.page.evaluate("async () => (await fetch('/')).text()")
    await tab.page.evaluate(spoil)
    await tab.go("/")
    await tab.shows("Race a friend")
    await tab.page.evaluate(
        """async (page) => (await caches.open((await caches.keys())[0]))
            .put('/', new Response(page, { headers: { "Content-Type": "text/html" } }))""",
        kept,
    )

    await node.stop()
    await tab.page.context.set_offline(True)
    await tab.go("/c/CCCCCCCCCCC")
    await tab.shows("You are offline")
    await tab.press("Lessons")
    await tab.shows("Lesson 1 of")
