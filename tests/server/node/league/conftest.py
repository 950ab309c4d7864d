import pytest


@pytest.fixture
async def node(node_at):
    return await node_at("2030-01-16 12:00")


@pytest.fixture
def twin(node, new_node):
    """Starts another node whose clock is the first's."""

    async def start(**options):
        offset = node.services.database.offset_ms
        return await new_node(offset_ms=offset, **{"max_pace": 0} | options)

    return start
