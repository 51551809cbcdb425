// Chooses the view from the address, and handles the keyboard.

import { h, link, toast } from "./common.js";
import { showDay } from "./day.js";
import * as player from "./player.js";
import { showSearch } from "./search.js";
import { showStory } from "./story.js";

const VIEWS = { day: showDay, search: showSearch, story: showStory };
const main = document.querySelector("main");
const form = document.getElementById("search");
let viewKeys = {}, latest = 0;

async function show() {
  const [name, query] = location.hash.slice(1).split("?");
  const turn = ++latest;
  if (name !== "story") player.stop();
  const view = await (VIEWS[name] ?? showDay)(Object.fromEntries(new URLSearchParams(query))).catch((error) => [h("p.notice", {}, error.message)]);
  if (turn !== latest) return;
  viewKeys = view.shortcuts ?? {};
  main.replaceChildren(h("div", {}, view));
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function move(by) {
  const stops = [...main.querySelectorAll(".stop")];
  stops[Math.max(0, Math.min(stops.length - 1, stops.indexOf(document.activeElement) + by))]?.focus();
}

const KEYS = {
  "/": () => form.q.select(),
  j: () => move(1),
  k: () => move(-1),
  h: () => (location.hash = "day"),
  ArrowLeft: () => document.getElementById("before")?.click(),
  ArrowRight: () => document.getElementById("after")?.click(),
};

addEventListener("keydown", (event) => {
  const pressesButton = ["Enter", " "].includes(event.key) && event.target.matches("a, button");
  if (event.ctrlKey || event.metaKey || event.altKey || pressesButton || event.target.matches("input, select")) return;
  const action = event.key === " " && player.audio.getAttribute("src") ? player.toggle : viewKeys[event.key] ?? KEYS[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});
form.onsubmit = (event) => {
  event.preventDefault();
  location.hash = link("search", { q: form.q.value });
};
addEventListener("unhandledrejection", (event) => toast(event.reason.message));
addEventListener("hashchange", show);
show();
