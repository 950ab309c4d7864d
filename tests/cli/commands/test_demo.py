import re

from basepyramid_cli.commands import demo
from basepyramid_server.store.deals import Deal, DealStore


async def test_demo_is_won_by_a_clear(monkeypatch, capsys):
    async def take(self, pool):
        assert pool.grade == "easy"
        return Deal("1", "easy")

    monkeypatch.setattr(DealStore, "take", take)
    monkeypatch.setattr(demo, "SPEED", 100)
    await demo.demo(ascii=True)
    assert re.search(r"^ 1\. (North|South) \(bot\) +cleared +0 ", capsys.readouterr().out, re.M)
