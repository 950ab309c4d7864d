"""Stores which players are operators. Only the command line changes that."""

from typing import Any

from basepyramid_protocol import Code, Refusal, t
from basepyramid_server.runtime.player_parts import DELETING, EXPORTING, STAKES, Stake
from basepyramid_server.runtime.services import Services
from basepyramid_server.store.database import Store

OPERATORS = "bp:operators"  # set: their ids


class OperatorStore(Store):
    async def all(self) -> list[str]:
        return await self._database.texts("SMEMBERS", OPERATORS)

    async def has(self, player: str) -> bool:
        return player in await self.all()

    async def set(self, player: str, is_operator: bool) -> None:
        await self._database.call("SADD" if is_operator else "SREM", OPERATORS, player)


async def check_is_operator(services: Services, player: str) -> None:
    if not await services[OperatorStore].has(player):
        raise Refusal(Code.LOCKED, t("Only this server's operators can do that."))
    await services.players.name(player)  # which refuses one who has just been banned


async def check_is_no_operator(services: Services, player: str) -> None:
    """Refuses what would let one stolen device keep the right, or take it from the others."""
    if await services[OperatorStore].has(player):
        why = t("For an operator, that can be done only on the server's command line.")
        raise Refusal(Code.LOCKED, why)


@STAKES.add
async def _stakes(services: Services, player: str) -> list[Stake]:
    is_operator = await services[OperatorStore].has(player)
    return [Stake(0, t("an operator's rights"))] if is_operator else []


@EXPORTING.add
async def _export(services: Services, player: str) -> dict[str, Any]:
    return {"operator": True} if await services[OperatorStore].has(player) else {}


@DELETING.add
async def _revoke(services: Services, player: str) -> None:
    await services[OperatorStore].set(player, False)
