// Builds elements, asks the server, and says times. Text only ever goes in as text.

export const RATE = 16000; // samples a second
const TOAST_MS = 4000;

// Builds an element. The tag may carry classes, as in "p.notice", and children that are false or empty are left out.
export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key === "style") Object.assign(element.style, value);
    else if (key.startsWith("aria")) element.setAttribute(key, value);
    else element[key] = value;
  }
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

export async function ask(path, query, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, options);
  if (response.ok) return response.json();
  throw new Error((await response.json().catch(() => ({}))).error ?? `The request failed (${response.status}).`);
}

let toastTimer;
export function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.textContent = ""), TOAST_MS);
}

export const link = (view, query) => `#${view}?${new URLSearchParams(query)}`;
export const storyLink = ({ run, start }) => link("story", { run, start });
export const titled = ({ headline, kind }) => (headline && ({ traffic: "Traffic: ", weather: "Weather: " }[kind] ?? "") + headline);
export const reload = () => dispatchEvent(new Event("hashchange"));
export const notices = (texts) => texts.map((text) => h("p.notice", {}, text));

const CLOCK = new Intl.DateTimeFormat([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
const DATE = new Intl.DateTimeFormat([], { weekday: "short", day: "numeric", month: "short", year: "numeric" });
export const clock = ({ utc_ms, time_known = true }) => (time_known ? "" : "~") + CLOCK.format(utc_ms);
export const dated = (place) => `${DATE.format(place.utc_ms)}, ${clock(place)}`;
