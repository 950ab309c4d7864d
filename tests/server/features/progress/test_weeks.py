"""A player's weeks, and the sentence on them."""

import re
from collections import Counter
from itertools import count
from random import Random
from statistics import median

from basepyramid_protocol import days
from basepyramid_protocol.cards import Move
from basepyramid_protocol.variants import BASE
from basepyramid_server.bots import policies
from basepyramid_server.features.progress import rules
from basepyramid_server.features.progress.store import add_to_week
from basepyramid_server.game.board import Board
from basepyramid_server.game.deal import deck_of
from basepyramid_server.game.solver import solve
from basepyramid_server.solving import jobs
from basepyramid_server.store import keys
from tests.support.clock import go_to, skip
from tests.support.decks import WON
from tests.support.puzzles import answers_to, review_a_loss, stock_pool
from tests.support.wire import start_race


def week(races, clears, seconds=90, **mistakes):
    games = rules.Games(Counter(easy=races), Counter(easy=clears), mistakes=Counter(mistakes))
    games.seconds["easy"] = [seconds + n for n in range(clears)]
    return games


def test_sentence_says_what_improved_or_else_what_to_work_on_or_else_nothing():
    def says(*weeks):
        return rules.insight(weeks).words

    assert says() is None and says(week(14, 0, stranded=14)) is None
    assert says(week(20, 4, stranded=12, other=4)) == (
        "One habit lost 12 of your last 20 games: stranding a card."
    )
    assert says(week(20, 4, stranded=16), week(10, 8, other=2), week(10, 8, stranded=2)) == (
        "You stranded a card in 10% of your last 20 games, down from 80%."
    )
    assert says(week(20, 4, other=16), week(20, 16, other=4)) == (
        "Easy: you cleared 80% of your last 20 deals, up from 20%."
    )
    assert says(week(20, 20, 120), week(20, 20, 60)) == (
        "Easy: your median time to clear is now 1:09, down from 2:09."
    )
    assert says(week(20, 4, stranded=16), week(20, 4)) is None  # those await their reviews


def test_chance_alone_seldom_reads_as_improvement():
    chance, praised = Random(0), 0
    for _ in range(300):
        weeks = []
        for _ in range(4):
            ends = Counter(chance.choices(["clear", "stranded", "other"], [3, 4, 2], k=40))
            weeks.append(week(40, ends.pop("clear", 0), **ends))
            weeks[-1].seconds["easy"] = [chance.randint(60, 180) for _ in weeks[-1].seconds["easy"]]
        praised += "from" in (rules.insight(weeks).words or "")
    assert praised < 300 * 0.05


async def test_week_is_the_servers_counts_once_and_only_26_are_kept(new_node, deals, dial):
    deals(*["1 easy"] * 9)
    node = await new_node(max_pace=0, time_zone="America/Chicago")
    await go_to(node, "2030-01-21 03:00")  # Sunday evening there
    ann, bob = await dial(node), await dial(node)
    for options in ({"seed": None}, {"seed": "1"}, {"seed": None, "lifelines": 1}):
        ann.unread.clear()
        code = await start_race(ann, **options)
        await ann.play(WON)
        race = (await ann.expect("result"))["race"]
    [only] = (await ann.ask("profile"))["weeks"]
    assert (only["monday"], only["grades"][0]["races"]) == ("2030-01-14", 1)
    assert "weeks" not in await bob.ask("profile", player=ann.player)

    record = await node.services.races.record(keys.shard_of(code), race)
    record.started_at += 26 * 7 * days.DAY_MS
    for _ in range(2):
        await add_to_week(node.services, record, ann.player, "races hard")
    [only] = (await ann.ask("export"))["data"]["weeks"]
    assert (only["monday"], only["grades"][0]["races"]) == ("2030-07-15", 1)


def game(seed, care, chance):
    """Takes every pair, but with this chance sees one that would lose, and plays a winning move."""
    board, moves = Board.deal(BASE, deck_of(seed)), list[Move]()
    while board.status == "playing":
        move = policies.steady(board.view(0), chance)
        if chance.random() < care and solve(board.play(move)[0]).verdict == "loss":
            move = next(iter(solve(board).moves), move)
        moves.append(move)
        board = board.play(move)[0]
    return moves


async def test_month_of_learning_not_to_take_every_pair_is_told_truly(
    new_node, deals, dial, phone_of, open_terminal
):
    node, chance = await new_node(max_pace=0, rate_limits=False), Random(1)
    await go_to(node, "2030-01-07 12:00")
    await stock_pool(node)
    ann, seeds = await dial(node), (str(n) for n in count() if jobs.is_proved(BASE, str(n)))
    weeks, insights, drilled = [], [], 0
    for day in range(28):
        weeks += [] if day % 7 else [[]]
        while (puzzle := await ann.ask("puzzle"))["own"]:
            await ann.ask("solve_puzzle", puzzle=puzzle["puzzle"], moves=answers_to(puzzle)[0])
            drilled += 1
        for _ in range(3):
            deals(f"{(seed := next(seeds))} easy")
            moves = game(seed, (0, 0, 0.7, 0.95)[day // 7], chance)
            ann.unread.clear()
            await start_race(ann, seed=None)
            await skip(node, chance.randint(60, 120))
            for seq, move in enumerate(moves, 1):
                await ann.send("move", seq=seq, action=move.action, cards=move.cards)
            [run] = (await ann.expect("result"))["standings"]
            found = jobs.last_chance(Board.deal(BASE, deck_of(seed)), moves, 60)
            reason = found.reason.kind if found.reason else "other"
            weeks[-1].append(reason if run["left"] else run["ms"] // 1000)
            if run["left"]:
                await review_a_loss(ann, node)
        insights.append((profile := await ann.ask("profile")).get("insight"))
        for shown, ends in zip(profile["weeks"], weeks, strict=True):
            times, [easy] = [end for end in ends if isinstance(end, int)], shown["grades"]
            assert (easy["races"], easy["clears"]) == (len(ends), len(times))
            assert easy["median_ms"] == (1000 * int(median(times)) if times else None)
            assert shown["mistakes"] == Counter(end for end in ends if isinstance(end, str))
        ends = [end for ends in weeks for end in ends]
        if habit := re.match(r"One habit lost (\d+) of your last (\d+)", insights[-1] or ""):
            assert ends[-int(habit[2]) :].count("stranded") == int(habit[1])
        if gain := re.match(
            r"You stranded a card in (\d+)% of your last (\d+)", insights[-1] or ""
        ):
            assert round(100 * ends[-int(gain[2]) :].count("stranded") / int(gain[2])) == int(
                gain[1]
            )
        await skip(node, 86_400)
    assert insights[:4] == [None] * 4
    assert all(words.endswith("stranding a card.") for words in insights[5:14])
    assert insights[-1].startswith("You stranded a card in") and drilled > 30

    tab = await phone_of(node, ann, "/profile")
    await tab.shows(insights[-1])
    await tab.shows(f"Stranded card: {weeks[0].count('stranded')}")
    await tab.audit("profile-weeks")
    terminal = await open_terminal(node, token=ann.token)
    await terminal.press("y")
    await terminal.shows(insights[-1])
    await terminal.press("tab", "tab")
    await terminal.shows(f"stranded {weeks[0].count('stranded')}")
