// The socket: says hello, notices when it has died, and comes back.

import { LANGUAGE, t } from "../ui/sentences.js";
import {
  deviceName,
  discard,
  earlier,
  ROOT,
  restoreFromCookie,
  saveCookie,
  switchTo,
} from "./identity.js";
import { recall, remember } from "./saved.js";

const LOST_TOKENS_TRIED = 3;
/** The most that one request can hold. */
export const TOKENS_ASKED = 16;

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 3000;
// A socket that slept or lost its network can look open for minutes, so silence is what counts.
const IDLE_MS = 10_000;
const ANSWER_MS = 6000;
const WAKING_ANSWER_MS = 2000;
const BLOCKED_MS = 3000;

/** The codes of refusals after which the same request may work later. */
export const PASSING = ["unavailable", "rate_limited"];

export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export class Connection {
  /** @type {M.Welcome | null} */
  welcome = null;
  online = false;
  /** Why it will not come back until `restart`, if so. */
  stopped = "";
  /** The server's last refusal of this connection itself, for a person. */
  why = "";
  /** What a newcomer has given to a friends-only server. @type {string | null} */
  joinCode = null;
  /** @type {WebSocket | null} */
  #socket = null;
  /** The last socket that opened. @type {WebSocket | null} */
  #opened = null;
  #hear;
  #isExpecting;
  #token = recall("token");
  /** Tokens that the server has refused since the last welcome. @type {Set<string>} */
  #refused = new Set();
  /** The token in the last hello. @type {string | null} */
  #offered = null;
  #needsCookie = this.#token === null;
  #retryMs = FIRST_RETRY_MS;
  #retry = 0;
  #lineage = { window: crypto.getRandomValues(new Uint32Array(2)).join(), attempt: 0 };
  #heardAt = 0;
  #deadline = Infinity;
  #clockAhead = 0;
  #life = new AbortController();
  /** Since when sockets have failed to open, although the server answers over HTTP. */
  #blockedSince = Infinity;

  /**
   * @param {(event: M.Event | null) => void} hear Given null when the connection is lost.
   * @param {() => boolean} isExpecting Whether a race could call the player back to a hidden page.
   */
  constructor(hear, isExpecting) {
    this.#hear = hear;
    this.#isExpecting = isExpecting;
    const watcher = setInterval(() => this.#watch(), 500);
    this.#life.signal.addEventListener("abort", () => clearInterval(watcher));
    for (const type of ["online", "offline", "pageshow", "visibilitychange"]) {
      addEventListener(type, () => this.#wake(), this.#life);
    }
    this.#open();
  }

  /** The server's clock. The device's own can be set, so it is not used. Waking asks again. */
  now() {
    return performance.now() + this.#clockAhead;
  }

  /** Says so, if the network seems to let pages through but no WebSocket. */
  get blockage() {
    return (
      performance.now() > this.#blockedSince + BLOCKED_MS &&
      t(
        "The server is up, but something on this network blocks WebSockets, which the game needs. Try another network, or turn off any VPN or proxy.",
      )
    );
  }

  /** @param {object} message */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(message));
    this.#deadline = Math.min(this.#deadline, performance.now() + ANSWER_MS);
  }

  /** Close this socket, and open another after a wait. */
  drop() {
    const socket = this.#socket;
    if (socket && socket !== this.#opened)
      this.#blockedSince = Math.min(this.#blockedSince, performance.now());
    this.#socket = null;
    this.online = false;
    socket?.close();
    this.#retrySoon();
    this.#hear(null);
  }

  /** Says hello again at once, on a new socket. */
  greetAgain() {
    if (this.stopped) return;
    this.drop();
    this.#open();
  }

  /** Close it for good. */
  close() {
    this.stopped = "closed";
    this.#life.abort();
    this.drop();
  }

  restart() {
    this.stopped = "";
    if (!this.#socket) this.#open();
  }

  #retrySoon() {
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => this.#reopen(), this.#retryMs * (0.5 + Math.random() / 2));
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
  }

  /** Firefox holds a socket back for up to a minute after failed ones, so first ask over HTTP. */
  async #reopen() {
    if (this.stopped) return;
    const signal = AbortSignal.timeout(ANSWER_MS);
    const answer = await fetch(new URL("healthz", ROOT), { cache: "no-store", signal }).catch(
      () => null,
    );
    if (this.stopped || this.#socket) return;
    if (!answer?.ok) this.#blockedSince = Infinity;
    // A node that answers 503 may still serve some rooms. A proxy answers these for one that is away.
    if (!answer || answer.status === 502 || answer.status === 504) this.#retrySoon();
    else this.#open();
  }

  async #open() {
    clearTimeout(this.#retry);
    // Making a new player before the cookie has been read could overwrite it.
    if (this.#needsCookie) {
      if (!(await restoreFromCookie())) return this.drop();
      this.#needsCookie = false;
      if (this.stopped || this.#socket) return;
    }
    const socket = openSocket();
    this.#socket = socket;
    this.#deadline = performance.now() + ANSWER_MS;
    const lost = earlier().flatMap((one) => (one.lost ? [one.token] : []));
    const tokens = [this.#token, recall("token"), ...lost.slice(0, LOST_TOKENS_TRIED)];
    this.#offered = tokens.find((token) => token && !this.#refused.has(token)) ?? null;
    this.#lineage.attempt++;
    const who = {
      token: this.#offered,
      join_code: this.joinCode,
      device: deviceName(),
      language: LANGUAGE,
      ...this.#lineage,
    };
    socket.onopen = () => {
      [this.#opened, this.#blockedSince] = [socket, Infinity];
      this.send({ type: "hello", version: 1, wait: true, guide: true, ...who });
    };
    socket.onclose = () => socket === this.#socket && this.drop();
    socket.onmessage = ({ data }) => socket === this.#socket && this.#receive(JSON.parse(data));
  }

  /** @param {M.Event} event */
  #receive(event) {
    this.#heardAt = performance.now();
    this.#deadline = Infinity;
    if (event.type === "welcome" || event.type === "pong") {
      this.#clockAhead = event.now_ms - performance.now();
    }
    const word = event.type === "error" ? event.code : event.type;
    if (["forgotten", "replaced", "banned"].includes(word)) this.stopped = word;
    if (event.type === "error" && event.reason === "join_code") this.stopped = event.reason;
    if (event.type === "error" && (this.stopped || !this.online)) this.why = event.message;
    if (event.type === "error" && event.reason === "sign_in_ended") this.#forgetMember();
    if (event.type === "welcome" && this.#adopt(event.token)) {
      [this.welcome, this.online, this.why] = [event, true, ""];
      if (isInAnotherApp()) this.send({ type: "away" });
    } else if (!this.online) {
      if (word === "bad_token" && this.#offered) {
        this.#refused.add(this.#offered);
        this.#retryMs = FIRST_RETRY_MS;
      }
      this.drop();
      return;
    } else if (event.type !== "error") {
      this.#retryMs = FIRST_RETRY_MS;
    }
    this.#hear(event);
  }

  /**
   * Keeps the token that the server has accepted, and notes what became of the last one. False if
   * it is a new player's, and another tab has made one meanwhile.
   * @param {string} token
   */
  #adopt(token) {
    const saved = recall("token");
    const isLost = saved !== null && this.#refused.has(saved);
    if (saved && !isLost && !this.#offered) return false;
    if (isLost) remember("news", this.#offered ? "found" : "lost");
    if (isLost || !saved) switchTo(token, { lost: true });
    if (token !== this.welcome?.token) saveCookie();
    this.#token = token;
    this.#refused.clear();
    return true;
  }

  /** Throws away the token of a member whose sign-in has ended, so that a guest takes their place. */
  #forgetMember() {
    const token = this.online ? this.#token : this.#offered;
    if (token === recall("token")) remember("news", "sign_in_ended");
    if (token) discard(token);
  }

  #watch() {
    if (!this.#socket) return;
    if (performance.now() > this.#deadline) return this.drop();
    const isQuiet = this.#deadline === Infinity && performance.now() > this.#heardAt + IDLE_MS;
    const isNeeded = !document.hidden || this.#isExpecting();
    if (this.online && isQuiet && isNeeded) this.send({ type: "ping" });
  }

  #wake() {
    if (this.online) this.send({ type: "away", away: isInAnotherApp() });
    if (this.stopped || document.hidden) return;
    if (!this.#socket) this.#reopen();
    else if (this.online) this.#deadline = performance.now() + WAKING_ANSWER_MS;
  }
}

/** Gives a token for the player that a link or recovery code leads to. @param {string} code */
export async function tokenFor(code) {
  const tokens = [recall("token"), ...earlier().map((one) => one.token)];
  const held = tokens.filter((token) => token !== null).slice(0, TOKENS_ASKED);
  return (await askAlone("hello", { version: 1, link: code, held })).token;
}

/**
 * Makes one request on a socket of its own, which has said no hello.
 * @template {keyof M.Requests} T
 * @param {T} type @param {M.Requests[T]} fields @returns {Promise<M.Answers[T]>}
 */
export function askAlone(type, fields) {
  const socket = openSocket();
  return new Promise((resolve, reject) => {
    socket.onopen = () => socket.send(JSON.stringify({ ...fields, type, language: LANGUAGE }));
    socket.onclose = () => reject(new Refusal("unavailable", t("The server is not answering.")));
    socket.onmessage = ({ data }) => {
      const answer = JSON.parse(data);
      if (answer.type !== "error") resolve(answer);
      else reject(new Refusal(answer.code, answer.message));
      socket.close();
    };
  });
}

/** On a phone, a hidden page cannot call its player back for a race. A desktop's tab can. */
function isInAnotherApp() {
  return document.hidden && matchMedia("(pointer: coarse)").matches;
}

function openSocket() {
  return new WebSocket(new URL("ws", ROOT).href.replace(/^http/, "ws"));
}
