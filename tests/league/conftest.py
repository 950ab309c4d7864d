import pytest

from tests.support.clock import go_to


@pytest.fixture
async def node(new_node, deals):
    """At noon on a Wednesday, with no limit on pace. Every deal is seed 1."""
    deals(*["1"] * 40)
    node = await new_node(max_pace=0)
    await go_to(node, "2030-01-16 12:00")
    return node


@pytest.fixture
def twin(node, new_node):
    """Starts another node whose clock is the first's."""

    async def start(**options):
        offset = node.services.database.offset_ms
        return await new_node(offset_ms=offset, **{"max_pace": 0} | options)

    return start
