// Plays spans of one piece of audio in turn, and says where it is.

import { RATE, toast } from "./common.js";

const FOLLOW_MS = 30;

export const audio = document.querySelector("audio");
let origin = 0, queue = [], follow = () => {};

export function load({ run, start, end }, onPosition) {
  const source = `/api/audio?${new URLSearchParams({ run, start, end })}`;
  if (audio.getAttribute("src") !== source) audio.src = source;
  [origin, follow] = [start, onPosition];
}

export function play(spans) {
  queue = spans;
  const [[start]] = spans;
  audio.currentTime = Math.max(0, start - origin) / RATE;
  audio.play().catch((error) => error.name !== "AbortError" && toast("This audio cannot be played."));
}

export function toggle() {
  if (!audio.paused) audio.pause();
  else if (audio.getAttribute("src")) audio.play();
}

export function stop() {
  audio.pause();
  audio.removeAttribute("src");
  follow = () => {};
}

// timeupdate comes only four times a second, which would let the next sentence's first word through.
setInterval(() => {
  if (audio.paused || audio.seeking) return;
  const position = origin + audio.currentTime * RATE;
  follow(position);
  if (queue.length && position >= queue[0][1]) {
    queue = queue.slice(1);
    if (queue.length) play(queue);
    else audio.pause();
  }
}, FOLLOW_MS);
