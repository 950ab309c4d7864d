import pytest

from tests.support.tabs import PHONE


@pytest.fixture
async def node(node_at):
    return await node_at("2030-01-16 12:00")


@pytest.fixture
def phone_of(open_tab):
    """Opens a page as the player of a bare connection."""

    async def open_page(node, wire, path):
        tab = await open_tab(node, "/healthz", device=PHONE)
        await tab.page.evaluate("it => localStorage.setItem('basepyramid.token', it)", wire.token)
        await tab.go(path)
        return tab

    return open_page
