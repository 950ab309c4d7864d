// A tournament's address: its rounds as they are dealt, and between them where it stands.

/** @import { Screen } from "../rooms/room_page.js" */
import { tidyCode } from "../net/codes.js";
import { race } from "../rooms/race.js";
import { within } from "../ui/timers.js";
import { keepAwake } from "../ui/wake_lock.js";
import { overview } from "./overview.js";

/** @param {PageContext} context */
export async function tournamentPage(context) {
  const { client, signal } = context;
  const code = tidyCode(context.name);
  const first = await client.ask("follow_tournament", { tournament: code });
  const current = () => client.tournaments.find(first.watch_code) ?? first;
  // Opening it brings an entrant's rounds to this device. An organiser may only be running it here.
  const isRunFromHere = first.organiser === client.player && first.elsewhere;
  const isIn = current().entry === "entered" && first.stage !== "finished";
  if (isIn && code !== first.watch_code && !isRunFromHere)
    await client.ask("join_tournament", { tournament: code });
  signal.throwIfAborted();
  if (first.stage !== "finished") keepAwake(signal);

  /** @type {{name: string, stop: AbortController, hear?: ReturnType<Screen>} | undefined} */
  let shown;
  /** @param {M.Event | null} event */
  function follow(event) {
    const { room } = client.state;
    const heat = room?.tournament && client.isPlaying ? room : null;
    if (heat && heat.tournament !== code) return context.become(`t/${heat.tournament}`);
    const name = heat?.race ?? "overview";
    if (shown?.name !== name) {
      shown?.stop.abort();
      const stop = within(signal);
      shown = { name, stop };
      if (heat) shown.hear = race(context, stop.signal);
      else overview(context, current, stop.signal);
    }
    if (heat) shown.hear?.(heat, event);
  }
  client.listen(follow, signal);
  follow(null);
}
