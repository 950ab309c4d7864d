import pytest

from tests.support.puzzles import stock_pool


@pytest.fixture
async def node(node_at):
    """A node on a Wednesday, with a pool of puzzles."""
    node = await node_at("2030-01-16 12:00")
    await stock_pool(node)
    return node
