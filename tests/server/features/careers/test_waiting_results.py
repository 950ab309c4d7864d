"""Everyone sees the result of every race that they ran, once, however and whenever they return."""

import pytest

from tests.support.clock import skip
from tests.support.decks import WON
from tests.support.wire import start_race


async def unseen(wire):
    return (await wire.ask("results"))["results"]


@pytest.fixture
async def missed(ann, bob):
    """Bob leads the deciding race and drops. Ann finishes, and asks for a rematch."""
    assert await unseen(bob) == []
    code = await start_race(ann, bob, first_to=1)
    await bob.play(WON, stop=1)
    await bob.ask("resign")
    await bob.close()
    await ann.ask("resign")
    result = await ann.expect("result")
    await ann.ask("rematch")
    await ann.ask("profile")  # which waits for the race to be counted
    return code, result


async def test_room_repeats_its_last_result_until_you_are_ready(missed, bob, cat, node, dial):
    code, result = missed
    back = await dial(node, token=bob.token, guide=True)
    room = await back.ask("join", room=code, look=True)
    assert (room["state"], room["last_race"]) == ("waiting", result["race"])
    assert await back.expect("result") == result
    assert result["series_winner"] == bob.player

    stranger = await dial(node, guide=True)
    await stranger.ask("join", room=code, look=True)
    await back.ask("ready")
    await back.ask("join", room=code, look=True)
    assert (len(await back.seen("result")), await stranger.seen("result")) == (1, [])


async def test_result_outlasts_its_room_and_is_seen_once_on_any_device(
    missed, ann, bob, node, dial
):
    code, result = missed
    await ann.ask("leave")
    await skip(node, 3600)
    phone, laptop = [await dial(node, token=bob.token) for _ in range(2)]
    assert await phone.refused("join", room=code) == "no_such_room"
    [found] = await unseen(phone)
    assert found["result"] == result | {"room": "", "seed": None}
    assert found["outcome"]["place"] == 1
    assert await unseen(laptop) == [found]
    await phone.ask("result_seen", race=result["race"])
    assert await unseen(laptop) == await unseen(phone) == []


async def test_results_come_oldest_first_and_leave_out_practice_and_earlier_races(ann, new_node):
    async def race():
        ann.unread.clear()
        await start_race(ann)
        await ann.ask("resign")
        return (await ann.expect("result"))["race"]

    before = await race()
    assert await unseen(ann) == []
    await ann.ask("retry", race=before)
    await ann.expect("board", lambda board: board["race"] != before)
    races = [await race() for _ in range(4)]
    assert [one["outcome"]["race"] for one in await unseen(ann)] == races[:3]
    await ann.ask("result_seen", race=races[1])
    assert [one["outcome"]["race"] for one in await unseen(ann)] == [races[0], *races[2:]]
    assert await ann.refused("result_seen", race="no such thing") == "bad_message"
