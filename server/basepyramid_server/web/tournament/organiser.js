// What a tournament's organiser can do to it, and to an entrant.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
import { button, h, link } from "../ui/legacy.js";
import { attempt, closeDialogs, dialog } from "../ui/notices.js";
import { runWords } from "./standings.js";

/** @param {Client} client @param {Omit<M.Requests["manage_tournament"], "tournament">} what */
function manage(client, what) {
  return attempt(
    client.ask("manage_tournament", { tournament: client.tournament?.tournament ?? "", ...what }),
  );
}

/** @param {Client} client @param {M.Tournament} it */
export function organiserButtons(client, it) {
  const { tournament } = it;
  const start = () => attempt(client.ask("start_tournament", { tournament }));
  /** @type {(label: string, action: M.Requests["manage_tournament"]["action"]) => Node} */
  const doing = (label, action) => button(label, () => manage(client, { action }));
  async function end() {
    const isWaiting = client.tournament?.stage === "waiting";
    const words = isWaiting
      ? "It will not be held, and will not repeat."
      : "Any round that is on is scored as it stands.";
    if (await dialog("End the tournament?", h("p", {}, words), "End it"))
      await manage(client, { action: "end" });
  }
  const projector = link(`projector/${tournament}`, "Projector");
  if (it.stage === "finished") return [projector];
  const canPause = it.pace === "together" && it.stage === "running" && it.round < it.rounds;
  return [
    it.stage === "waiting" && button("Start now", start, "primary"),
    it.next_round_at_ms && button("Next round now", start, "primary"),
    canPause && (it.paused ? doing("Resume", "resume") : doing("Pause between rounds", "pause")),
    projector,
    it.locked ? doing("Unlock", "unlock") : doing("Lock", "lock"),
    it.repeat && doing("Stop repeating", "stop_repeating"),
    button("End", end),
  ];
}

/** @param {Client} client @param {string} player @param {() => M.Placing | undefined} find Gives their latest line. */
export function entrantButton(client, player, find) {
  function open() {
    const one = find();
    if (!one) return;
    /** @type {(label: string, what: Omit<M.Requests["manage_tournament"], "tournament">, kind?: string) => Node} */
    const doing = (label, what, kind) =>
      button(label, () => manage(client, { ...what, player }).then(closeDialogs), kind);
    const strikes = one.rounds.map(
      (run, at) =>
        run &&
        !run.unranked &&
        doing(`Strike round ${at + 1}: ${runWords(run)}`, { action: "strike", round: at + 1 }),
    );
    const naming = one.hidden
      ? doing("Show name", { action: "show_name" })
      : doing("Hide name", { action: "hide_name" });
    dialog(one.name, [
      h(
        "p",
        "faint",
        "A struck run scores nothing, for good. Someone who is removed can enter again, and has their points back.",
      ),
      h(
        "div",
        "actions",
        !client.tournament?.generated_names && naming,
        ...strikes,
        doing("Remove", { action: "remove" }),
        doing("Remove for good", { action: "bar" }, "danger"),
      ),
    ]);
  }
  return button("⋯", open, { class: "chip", "aria-label": "Manage", "data-player": player });
}
