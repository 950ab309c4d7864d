"""One set of cases holds both clients' predictions, and their queues of inputs, to the rules.

In most, a client is given one input each tick, and each move is answered `lag` ticks later.
"""

import asyncio
import json
from collections import deque
from functools import cache

import msgspec
import pytest

from basepyramid_cli.terminal.ui.board_input import BoardInput, Input
from basepyramid_protocol import events
from basepyramid_protocol.prediction import KnownBoard
from basepyramid_protocol.variants import VARIANTS
from basepyramid_server.race.board_cursor import BoardCursor
from tests.support import inputs as given
from tests.support.inputs import DEALS, aimless_game, won_games
from tests.support.wire import until

AT_ONCE = 16
IN_THE_BROWSER = """async (text) => {
    const { know, follow, predict } = await import("/source/net/board.js");
    const { Inputs } = await import("/source/net/inputs.js");
    return JSON.stringify(JSON.parse(text).map(({ board, openStock, diffs, inputs, lag }) => {
        let [known, tick] = [know(board, openStock), 0];
        const [unanswered, moves, complaints, shown] = [[], [], [], []];
        const predicted = () => unanswered.reduce((it, { move }) => predict(it, move), known);
        const play = (move) => {
            moves.push([move.action, move.cards ?? []]);
            unanswered.push({ due: tick + lag, move });
        };
        const queue = new Inputs(predicted, play, ({ about }) => complaints.push(about));
        for (; inputs.length || unanswered.length; tick++) {
            while (unanswered[0]?.due <= tick) {
                unanswered.shift();
                known = follow(known, diffs.shift());
                queue.run();
            }
            const [kind, at] = inputs.shift() ?? [];
            if (kind) queue.add({ kind, at });
            const { seq, tableau, stock, waste, pass, left, unsure } = predicted();
            const piles = [stock, ...waste].map(({ top, count }) => [top, count]);
            shown.push([known.seq, seq, tableau, piles, pass, left, unsure]);
        }
        return { moves, complaints, shown };
    }));
}"""
# Each game has a client of its own, and none draws a screen.
RACED_IN_THE_BROWSER = """async ({ games, pace }) => {
    const { Client } = await import("/source/net/client.js");
    const patience = () => AbortSignal.timeout(60_000);
    // A browser opens sockets to one host in turn, so the last of many at once would time out.
    const clients = [];
    while (clients.length < games.length) {
        clients.push(new Client());
        await clients.at(-1).ask("ping");
    }
    return Promise.all(games.map(async ({ variant, seed, inputs }, at) => {
        const client = clients[at];
        await client.ask("create", { seats: 1, countdown_s: 0, variant, seed });
        await client.ask("ready");
        await client.until(() => client.state.board, patience());
        for (const [kind, at] of inputs) {
            client.input({ kind, at });
            await new Promise((resolve) => setTimeout(resolve, 1000 / pace));
        }
        await client.until(() => client.state.result, patience());
        return client.state.result.standings[0].left;
    }));
}"""


def in_the_terminal(case):
    known = KnownBoard.of(msgspec.convert(case["board"], events.Board), case["openStock"])
    diffs = deque(msgspec.convert(case["diffs"], list[events.Diff]))
    inputs, tick = deque(case["inputs"]), 0
    unanswered, moves, complaints, shown = deque(), [], [], []

    def predicted():
        board = known
        for _, move in unanswered:
            board = board.predict(move)
        return board

    def play(move):
        moves.append([move.action, list(move.cards)])
        unanswered.append((tick + case["lag"], move))

    queue = BoardInput(predicted, play, lambda complaint: complaints.append(complaint.about))
    while inputs or unanswered:
        while unanswered and unanswered[0][0] <= tick:
            unanswered.popleft()
            known = known.apply(diffs.popleft())
            queue.run()
        if inputs:
            queue.add(Input(*inputs.popleft()))
        board = predicted()
        shown.append([known.view.seq, *sight_of(board.view), board.unsure])
        tick += 1
    return {"moves": moves, "complaints": complaints, "shown": shown}


def sight_of(view):
    piles = [[pile.top, pile.count] for pile in (view.stock, *view.waste)]
    return [view.seq, list(view.tableau), piles, view.pass_, view.left]


def case_of(game, start, lag, inputs):
    """From the board that the server sends to a player who returns after `start` moves."""
    cursor = BoardCursor("race", "player", game.boards()[start], start)
    board = cursor.snapshot("playing")
    board.seen = cursor.board.seen()
    diffs = [cursor.advance(move, 0) for move in game.moves[start:]]
    open_stock = VARIANTS[game.variant].open_stock
    case = {"board": board, "openStock": open_stock, "diffs": diffs, "inputs": inputs, "lag": lag}
    return msgspec.to_builtins(case)


@cache
def cases_of(variant):
    games = [*won_games(variant), *(aimless_game(variant, f"a{n}") for n in range(2 * DEALS))]
    return [
        (game, case_of(game, start, lag, game.inputs(by_key=by_key, start=start)))
        for game in games
        for start, lag, by_key in [(0, 2, True), (0, 3, False), (len(game.moves) // 2, 8, True)]
    ]


def has_seen_a_new_card(before, after):
    def unseen(board):
        return board.seen().stock.count(None)

    return unseen(after) < unseen(before)


def judge(game, case, played):
    boards, start = game.boards(), case["board"]["seq"]
    assert played["complaints"] == []
    assert played["moves"] == [[move.action, list(move.cards)] for move in game.moves[start:]]
    for answered, *sight, unsure in played["shown"]:
        truth = sight_of(boards[sight[0]].view(sight[0]))
        assert unsure == has_seen_a_new_card(boards[answered], boards[sight[0]])
        if not unsure:
            assert sight == truth
        assert (sight[1], sight[3]) == (truth[1], truth[3])
        for (top, _), (true_top, _) in zip(sight[2], truth[2], strict=True):
            assert top in (None, true_top)


@pytest.fixture
async def in_the_browser(open_tab, node):
    tab = await open_tab(node, "/healthz")

    async def play(cases):
        return json.loads(await tab.evaluate_with_source(IN_THE_BROWSER, json.dumps(cases)))

    return play


async def test_both_clients_wait_only_for_new_cards_and_make_the_same_moves(in_the_browser):
    games, cases = zip(*(pair for variant in VARIANTS for pair in cases_of(variant)), strict=True)
    for game, case, played in zip(games, cases, await in_the_browser(cases), strict=True):
        judge(game, case, played)
        assert in_the_terminal(case) == played


async def test_inputs_that_clear_a_board_clear_it_on_a_slow_network(
    open_tab, slow_relay, new_client
):
    async def race_in_the_terminal(game):
        async def give(kind, at):
            queue.add(Input(kind, at))

        client = await new_client(slow_relay)
        queue = BoardInput(lambda: client.state.known_board, client.play, complaints.append)
        client.listeners.append(lambda event: queue.run())
        await client.create(seats=1, countdown_s=0, variant=game.variant, seed=game.seed)
        await client.ready()
        await until(lambda: client.state.board)
        await given.at_a_steady_pace(game.inputs(by_key=True), give)
        return (await until(lambda: client.state.result)).standings[0].left

    tab, complaints = await open_tab(slow_relay, "/healthz"), []
    for at in range(0, len(everything := given.all_won_games()), AT_ONCE):
        games = everything[at : at + AT_ONCE]
        taps = [
            {**game._asdict(), "moves": None, "inputs": game.inputs(by_key=False)} for game in games
        ]
        in_browser, *in_terminals = await asyncio.gather(
            tab.evaluate_with_source(
                RACED_IN_THE_BROWSER, {"games": taps, "pace": given.INPUTS_A_SECOND}
            ),
            *map(race_in_the_terminal, games),
        )
        assert (in_browser, in_terminals, complaints) == ([0] * len(games), [0] * len(games), [])


async def test_draws_beyond_the_stock_are_not_sent_and_burn_no_pass(in_the_browser):
    games, cases = [], []
    for variant in VARIANTS:
        for seed in range(2 * DEALS):
            game = aimless_game(variant, f"a{seed}")._replace(moves=[])
            while (board := game.boards()[-1]).stock and board.status == "playing":
                game.moves.append(board.turn())
            if board.status == "playing":
                games.append(game)
                cases.append(case_of(game, 0, 3, [("draw", 0)] * 30))
    for game, case, played in zip(games, cases, await in_the_browser(cases), strict=True):
        assert played["moves"] == [["draw", []]] * len(game.moves)
        assert played["complaints"] == ["stock_empty"] * (30 - len(game.moves))
        assert in_the_terminal(case) == played
