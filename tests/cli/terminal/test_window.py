async def test_page_is_centred_in_a_large_window(terminal):
    await terminal.shows("basepyramid")
    x, y = terminal.place_of("basepyramid")
    await terminal.pilot.resize_terminal(120, 40)
    await terminal.pilot.pause()
    assert terminal.place_of("basepyramid") == (x + 20, y + 8)
    await terminal.click("keyboard: qwerty")
    await terminal.shows("keyboard: azerty")


async def test_small_window_asks_for_room_until_it_has_it(terminal):
    await terminal.pilot.resize_terminal(50, 12)
    await terminal.shows("Make this window at least 80x24.")
    await terminal.pilot.resize_terminal(80, 24)
    await terminal.shows("basepyramid")
