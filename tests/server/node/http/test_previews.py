import json
import re
from html import unescape
from urllib.parse import urljoin

from tests.support.web import get


async def preview(node, path, **headers):
    page = (
        await get(node, path, {name.replace("_", "-"): it for name, it in headers.items()})
    ).body
    return dict(re.findall(r'property="og:(\w+)" content="([^"]*)"', page.decode()))


async def test_link_says_what_it_invites_you_to_and_has_a_picture(node):
    for path, words in [("/r/CDF234", "Race me"), ("/invite/C", "club"), ("/daily", "today's")]:
        tags = await preview(node, path)
        assert words in unescape(tags["title"])
        picture = await get(node, tags["image"].removeprefix(f"http://127.0.0.1:{node.port}"))
        assert (picture.headers["Content-Type"], picture.body[:4]) == ("image/png", b"\x89PNG")


async def test_picture_is_at_the_address_that_a_proxy_gives_if_that_is_one(node):
    proxy = {"Host": "cards.example", "X_Forwarded_Proto": "https"}
    tags = await preview(node, "/r/CDF234", X_Forwarded_Prefix="/games/", **proxy)
    assert tags["image"] == "https://cards.example/games/static/pictures/preview.png"
    tags = await preview(node, "/r/CDF234", X_Forwarded_Prefix='/"><b>', **proxy)
    assert tags["image"] == "/static/pictures/preview.png"


async def test_browser_accepts_the_manifest_and_its_icons(open_tab, node):
    tab = await open_tab(node, "/r/CDF234")
    found = await (await tab.page.context.new_cdp_session(tab.page)).send("Page.getAppManifest")
    assert (found["errors"], found["manifest"]["startUrl"]) == ([], f"{tab.origin}/")
    for icon in json.loads(found["data"])["icons"]:
        picture = (await get(node, urljoin("/static/", icon["src"]))).body
        assert "{0}x{0}".format(int.from_bytes(picture[16:20])) == icon["sizes"]
