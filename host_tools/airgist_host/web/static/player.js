// Plays spans of one piece of audio in turn, and says where it is.

import { RATE, toast } from "./common.js";

export const audio = document.querySelector("audio");
let origin = 0, queue = [], follow = () => {};

export function load({ run, start, end }, onPosition) {
  const source = `/api/audio?${new URLSearchParams({ run, start, end })}`;
  if (audio.getAttribute("src") !== source) audio.src = source;
  [origin, follow] = [start, onPosition];
}

export function play(spans) {
  queue = spans;
  audio.currentTime = Math.max(0, spans[0][0] - origin) / RATE;
  audio.play().catch((error) => error.name !== "AbortError" && toast("This audio cannot be played."));
}

export const toggle = () => (audio.paused ? audio.getAttribute("src") && audio.play() : audio.pause());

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
    queue.length ? play(queue) : audio.pause();
  }
}, 30);
