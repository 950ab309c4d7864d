import pytest


@pytest.fixture
async def node(node_at):
    return await node_at("2030-01-16 12:00")
