// Quiet sounds, made in the page.

import { recall } from "../net/saved.js";

const VOLUME = 0.05;
const NOTE_S = 0.09;
/** Each is some notes, in hertz. */
const SOUNDS = {
  tick: [660],
  go: [990, 990],
  pair: [784, 1047],
  ahead: [587, 880, 1175],
  behind: [440, 330],
  refusal: [196, 165],
  finish: [523, 659, 784, 1047],
};

/** @type {AudioContext | undefined} */
let audio;

export const hasSound = () => recall("sound") !== "off";

// A browser lets a page make sound only from a tap or a key on.
for (const type of ["click", "pointerup", "keydown"]) {
  addEventListener(type, () => {
    if (!hasSound() || !("AudioContext" in window)) return;
    audio ??= new AudioContext();
    if (audio.state !== "running") audio.resume().catch(() => {});
  });
}

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  if (!audio || !hasSound()) return;
  for (const [at, frequency] of SOUNDS[name].entries()) {
    const start = audio.currentTime + at * NOTE_S;
    const tone = new OscillatorNode(audio, { frequency });
    const level = new GainNode(audio, { gain: 0 });
    level.gain
      .setValueAtTime(VOLUME, start)
      .exponentialRampToValueAtTime(VOLUME / 50, start + NOTE_S);
    tone.connect(level).connect(audio.destination);
    tone.start(start);
    tone.stop(start + NOTE_S);
  }
}
