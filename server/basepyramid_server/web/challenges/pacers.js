// Earlier runs of a deal, which go on beside yours as they happened. The server sends them once.

/** @import { Racer } from "../rooms/rivals.js" */
import { recall } from "../net/saved.js";
import { t } from "../ui/sentences.js";
import { statusWord } from "../ui/words.js";

/** Asks for the pacers of the client's race, and gives them as they stand now. @param {Client} client @param {AbortSignal} signal @returns {(room: M.Room) => Racer[]} */
export function followPacers(client, signal) {
  /** @type {M.Pacers | null} */
  let found = null;
  async function ask() {
    const { room } = client.state;
    const isWanted = room?.challenge || (room?.kind === "daily" && recall("pacers") !== "off");
    if (isWanted && !found) found = await client.lookUp("pacers");
  }
  client.listen((event) => event?.type === "welcome" && ask(), signal);
  ask();

  return (room) => {
    const ms = room.state === "racing" ? client.connection.now() - (room.starts_at_ms ?? 0) : 0;
    return (found?.race === room.race ? found.pacers : []).map((pacer) => ({
      ...{ player: pacer.player, name: pacer.name, hidden: pacer.hidden, ghost: true },
      left: room.state === "racing" ? pacer.left[lastAt(pacer, ms)] : room.players[0].left,
      note: ms > pacer.ended_ms ? statusWord(pacer.status) : t("recorded"),
    }));
  };
}

/** The number of a pacer's last discard by this time. @param {M.Pacer} pacer @param {number} ms */
function lastAt(pacer, ms) {
  const last = pacer.ms.findLastIndex((at) => at <= ms);
  return Math.max(0, last);
}
