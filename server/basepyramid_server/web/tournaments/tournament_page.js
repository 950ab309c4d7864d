// A tournament's address: its rounds as they are dealt, and between them where it stands.

/** @import { Screen } from "../rooms/room_page.js" */
import { tidyCode } from "../net/codes.js";
import { race } from "../rooms/race.js";
import { inTurn } from "../ui/timers.js";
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

  const nextScreen = inTurn(signal);
  let shown = "";
  /** @type {ReturnType<Screen> | undefined} */
  let hear;
  /** @param {M.Event | null} event */
  function follow(event) {
    const { room } = client.state;
    const heat = room?.tournament && client.isPlaying ? room : null;
    if (heat && heat.tournament !== code) return context.become(`t/${heat.tournament}`);
    const name = heat?.race ?? "overview";
    if (shown !== name) {
      shown = name;
      if (heat) hear = race(context, nextScreen());
      else overview(context, current, nextScreen());
    }
    if (heat) hear?.(heat, event);
  }
  client.listen(follow, signal);
  follow(null);
}
