// Base Pyramid's deal and rules, for the Colyseus server that judges moves.
import { hash } from "node:crypto";

const RANKS = "A23456789TJQK";
const CARDS = [...RANKS].flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));
const VALUES = Object.fromEntries(CARDS.map((card) => [card, RANKS.indexOf(card[0]) + 1]));
const TABLEAU = 35;
const PASSES = 3;
// For each slot above the pyramid's last row, the first of the two slots that lie on it.
const COVERS = [1, 2, 3, 4, 5, 6].flatMap((size) =>
  Array.from({ length: size }, (_, column) => (size * (size + 1)) / 2 + column),
);

export function deckOf(seed) {
  const keyed = CARDS.map((card) => [hash("sha256", `basepyramid/1/${seed}/${card}`), card]);
  return keyed.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, card]) => card);
}

export class Board {
  waste = [];
  pass = 1;
  left = 52;
  status = "playing";

  constructor(deck) {
    this.tableau = deck.slice(0, TABLEAU);
    this.stock = deck.slice(TABLEAU).reverse(); // the top of each pile is last
    this.#settle([]);
  }

  /** Gives the cards that the move discards, or null if it is illegal. */
  play(action, cards) {
    if (this.status !== "playing") return null;
    if (action === "pair") {
      const open = this.#inPlay();
      const isPair = cards.length === 2 && VALUES[cards[0]] + VALUES[cards[1]] === 13;
      if (!isPair || !cards.every((card) => open.includes(card))) return null;
      for (const card of cards) this.#discard(card);
      return this.#settle([...cards]);
    }
    if (action === "draw" && this.stock.length) {
      this.waste.push(this.stock.pop());
    } else if (action === "recycle" && !this.stock.length && this.pass < PASSES) {
      [this.stock, this.waste] = [this.waste.reverse(), []];
      this.pass++;
    } else {
      return null;
    }
    return this.#settle([]);
  }

  view() {
    const pile = (cards) => ({ top: cards.at(-1) ?? null, count: cards.length });
    const { pass, left, status } = this;
    return { stock: pile(this.stock), waste: [pile(this.waste)], pass, left, status };
  }

  #uncovered() {
    const { tableau } = this;
    return tableau.filter(
      (card, slot) =>
        card && (slot >= COVERS.length || !(tableau[COVERS[slot]] || tableau[COVERS[slot] + 1])),
    );
  }

  #inPlay() {
    return this.#uncovered().concat(this.stock.slice(-1), this.waste.slice(-1));
  }

  #discard(card) {
    if (this.stock.at(-1) === card) this.stock.pop();
    else if (this.waste.at(-1) === card) this.waste.pop();
    else this.tableau[this.tableau.indexOf(card)] = null;
    this.left--;
  }

  /** Discards each King that is in play, adding it to `removed`, and sees how the board stands. */
  #settle(removed) {
    const king = this.#inPlay().find((card) => VALUES[card] === 13);
    if (king) {
      this.#discard(king);
      return this.#settle([...removed, king]);
    }
    if (!this.left) this.status = "cleared";
    else if (!this.#canDiscard()) this.status = "stuck";
    return removed;
  }

  /** Says whether any run of draws and recycles could discard another card. */
  #canDiscard() {
    let wanted = 1 << 13; // a bit for each value that would go
    for (const card of this.#uncovered()) {
      if (wanted & (1 << VALUES[card])) return true;
      wanted |= 1 << (13 - VALUES[card]);
    }
    const buried = this.pass < PASSES ? this.waste : this.waste.slice(-1);
    const values = buried.concat(this.stock.toReversed()).map((card) => VALUES[card]);
    return values.some((value, at) => wanted & (1 << value) || value + values[at + 1] === 13);
  }
}
