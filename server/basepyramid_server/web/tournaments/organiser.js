// What a tournament's organiser can do to it, and to an entrant.

import { buttonRow, faintLine, listRow, rowList, section, tightStack } from "../ui/components.js";
import { button, iconButton, link, more } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { agreesTo, closeDialogs, dialog } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { nameOf, plainName, who } from "../ui/words.js";
import { localTime, runWords } from "./tournament_words.js";

/** @typedef {Omit<M.Requests["manage_tournament"], "tournament">} Order */

/** @param {Client} client @param {M.Tournament} tournament @param {Order} order */
const manage = (client, { tournament }, order) =>
  client.ask("manage_tournament", { tournament, ...order });

/** A button for an action, if the server offers it now. @param {Client} client @param {M.Tournament} tournament @param {Order["action"]} action @param {string} label @param {string} [kind] */
function offered(client, tournament, action, label, kind) {
  const act = () => manage(client, tournament, { action });
  return tournament.actions?.includes(action) && button(label, act, kind);
}

/** @param {Client} client @param {M.Tournament} tournament */
export function startButton(client, { tournament, stage, actions, starts_at_ms: plannedAt }) {
  const label = stage === "waiting" ? t("Start now") : t("Next round now");
  async function start() {
    const words = t("It is planned for {date}. If you start it now, it will not be held then.", {
      date: localTime(plannedAt ?? 0),
    });
    const isEarly = stage === "waiting" && plannedAt;
    if (!isEarly || (await agreesTo(t("Start it early?"), words, t("Start now"))))
      await client.ask("start_tournament", { tournament });
  }
  return actions?.includes("start") && button(label, start, "primary");
}

/** @param {Client} client @param {M.Tournament} tournament @param {string} [kind] */
export function endRoundButton(client, tournament, kind) {
  const { round, round_starts_at_ms: dealtAt, actions } = tournament;
  async function end() {
    const words = t("Every board that is still in play is scored as it stands.");
    if (await agreesTo(t("End round {round} now?", { round }), words, t("End this round")))
      await manage(client, tournament, { action: "end_round", round });
  }
  const isOn = actions?.includes("end_round") && client.connection.now() >= (dealtAt ?? 0);
  return isOn && button(t("End this round"), end, kind);
}

/** @param {Client} client @param {M.Tournament} tournament @param {string} [kind] */
export function pauseButton(client, tournament, kind) {
  const label = tournament.round_starts_at_ms ? t("Pause after this round") : t("Pause");
  return [
    offered(client, tournament, "pause", label, kind),
    offered(client, tournament, "resume", t("Resume"), kind),
  ];
}

/** @param {Client} client @param {M.Tournament} tournament @param {M.Member[]} barred */
export function organiserBox(client, tournament, barred) {
  async function end() {
    const isWaiting = tournament.stage === "waiting";
    const words = isWaiting
      ? t("It will not be held, and will not repeat. This cannot be undone.")
      : t(
          "A round that has been dealt is scored as it stands, and no more are played. This cannot be undone.",
        );
    if (await agreesTo(t("End the tournament?"), words, t("End it")))
      await manage(client, tournament, { action: "end" });
  }
  async function stopRepeating() {
    const words = t("This will be the last in its series. That cannot be undone.");
    if (await agreesTo(t("Stop repeating?"), words, t("Make it the last")))
      await manage(client, tournament, { action: "stop_repeating" });
  }
  /** @param {M.Member} one */
  function barredRow(one) {
    const lift = () => manage(client, tournament, { action: "unbar", player: one.player });
    const name = h("span.grows", who(one, "", [], true));
    return listRow(one.player, name, button(t("Lift the bar"), lift, "chip"));
  }
  const { actions = [], stage, entrants, pace } = tournament;
  return section(
    t("You organise this"),
    stage === "waiting" &&
      !entrants &&
      pace === "together" &&
      faintLine(
        t("Share the link, or show the projector. You can start once somebody has entered."),
      ),
    buttonRow(
      link(`projector/${tournament.tournament}`, [icon("screen"), t("Projector")]),
      endRoundButton(client, tournament),
      pauseButton(client, tournament),
      offered(client, tournament, "lock", t("Lock")),
      offered(client, tournament, "unlock", t("Unlock")),
      actions.includes("stop_repeating") && button(t("Stop repeating"), stopRepeating),
      actions.includes("end") && button(t("End"), end),
    ),
    barred.length > 0 && more(t("Barred players"), rowList(barred.map(barredRow))),
  );
}

/** @param {Client} client @param {() => M.Tournament} current @param {M.Placing} one @param {() => M.Placing | null | undefined} latest Gives their row as it now is. */
export function entrantButton(client, current, one, latest) {
  const { player } = one;
  /** @param {Order} order */
  const act = (order) => manage(client, current(), { ...order, player });
  /** @param {Child} question @param {Child} words @param {string} yes @param {Order} order */
  async function confirm(question, words, yes, order) {
    if (await agreesTo(question, words, yes)) await act(order);
  }

  /** @param {"remove" | "bar"} action */
  function remove(action) {
    const name = nameOf(latest() ?? one);
    const { stage, locked } = current();
    let words = t(
      "They leave the standings. They can enter again, and then have their points back.",
    );
    if (stage === "finished")
      words = t(
        "Their result is deleted, and the places are worked out again. This cannot be undone.",
      );
    else if (action === "bar")
      words = t(
        "They leave the standings, their name is hidden, and they cannot enter again until you lift the bar.",
      );
    else if (locked)
      words = t("They leave the standings, and cannot enter again while it is locked.");
    return action === "bar"
      ? confirm(t("Bar {name}?", { name }), words, t("Bar"), { action })
      : confirm(t("Remove {name}?", { name }), words, t("Remove"), { action });
  }

  /** @param {M.RoundResult | null} run @param {number} at */
  function strikeButton(run, at) {
    if (!run || run.unranked) return null;
    const round = at + 1;
    const question = t("Strike {name}'s round {round}?", { name: nameOf(latest() ?? one), round });
    const words = t("That run scores nothing, and its player is told. This cannot be undone.");
    const strike = () => confirm(question, words, t("Strike"), { action: "strike", round });
    return button(t("Strike round {round}: {run}", { round, run: runWords(run) }), strike);
  }

  function choices() {
    const row = latest();
    if (!row) return h("p", t("They are no longer on this page of the standings."));
    const naming = row.hidden
      ? button(t("Show name"), () => act({ action: "show_name" }).then(closeDialogs))
      : button(t("Hide name"), () => act({ action: "hide_name" }).then(closeDialogs));
    return tightStack(
      !current().generated_names && naming,
      row.rounds.map(strikeButton),
      button(t("Remove"), () => remove("remove")),
      button(t("Bar"), () => remove("bar")),
    );
  }
  const open = () => void dialog(who(one, "", [], true), choices);
  return iconButton("dots", t("Manage {name}", { name: plainName(one) }), open);
}
