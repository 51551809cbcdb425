// Shows the home view: a day's digest, its strip of hours, its watch hits and its adverts.

import { RATE, ask, clock, h, link, notices, reload, storyLink, titled } from "./common.js";

const KINDS = ["speech", "unclear", "music", "advert", "noise", "gap"];
const ADVERT_WORDS = 9; // by which one is listed
const OPENED = 300 * RATE; // how much a click on the strip opens

export async function showDay(query) {
  const day = await ask("day", query);
  const title = new Date(day.start_ms).toLocaleDateString([], { weekday: "long", day: "numeric", month: "long", year: "numeric" });
  const step = (other, label, id) => other && h("a.soft", { href: link("day", { day: other }), id }, label);
  const full = day.stories.filter((each) => each.summary.length > 0);
  const rest = day.stories.filter((each) => each.summary.length === 0);
  return [
    h("div.row", {}, h("h1", {}, title), h("span.end"), step(day.before, "← Earlier", "before"), step(day.after, "Later →", "after")),
    notices(day.notices),
    h("div.columns", {},
      h("section", {},
        h("h3", {}, "Digest"),
        full.map(entry),
        !day.stories.length && h("p", {}, "No stories were heard."),
        rest.length > 0 && h("h3", {}, "Also heard"),
        rest.map((each) => h("p", {}, h("a.stop", { href: storyLink(each.heard[0]) }, titled(each)), " ", airings(each)))),
      h("aside", {},
        h("h3", {}, "Watch hits"),
        day.hits.length ? day.hits.map(hit) : h("p.soft", {}, "None."),
        h("h3", {}, "Adverts"),
        day.adverts.length ? day.adverts.map(advert) : h("p.soft", {}, "None."))),
    strip(day),
  ];
}

const asSentence = (clause) => clause.replace(/[,;:]$/, ".").replace(/^\p{Ll}(?!\S*\p{Lu})/u, (first) => first.toUpperCase());

const withDoubts = ({ text, doubtful = [] }) =>
  asSentence(text).split(" ").map((word, i) => [i > 0 && " ", doubtful.includes(i) ? h("span.doubtful", { title: "More likely wrong than right" }, word) : word]);

function entry(story) {
  const quote = (tag) => (q) => h("a.quote.stop", { href: storyLink(q) }, h("time", {}, clock(q)), h("span", {}, tag && h("span.tag", {}, tag), withDoubts(q)));
  return h("article", {},
    h("h2", {}, h("a", { href: storyLink(story.summary[0]) }, titled(story))),
    h("p.soft.topics", {}, story.keywords.join(" · ")),
    airings(story), story.summary.map(quote("")), story.later.map(quote("Later")));
}

function airings(story) {
  const stations = [...new Set(story.heard.map((place) => place.station).filter(Boolean))].join(", ");
  const times = story.heard.map((place) => [" ", h("a", { href: storyLink(place) }, clock(place))]);
  return h("span.soft", {}, "Heard", times, stations && ` on ${stations}`);
}

const hit = (each) => h("p", {}, h("a", { href: storyLink(each) }, h("time", {}, clock(each)), " ", h("b", {}, each.phrase), " ", h("span.soft", {}, `…${each.text}…`)));

function advert({ run, start, end, text, ...when }) {
  const relabel = () => ask("advert", {}, { run, start, end, value: false }).then(reload);
  const opening = text.split(" ").slice(0, ADVERT_WORDS).join(" ");
  return h("p", {}, h("a", { href: link("story", { run, start, end }) }, h("time", {}, clock(when)), ` ${opening}… `), h("button", { onclick: relabel }, "Not an advert"));
}

function strip(day) {
  const length = day.end_ms - day.start_ms;
  const placed = (from, to) => ({ left: `${(100 * (from - day.start_ms)) / length}%`, width: `${(100 * (to - from)) / length}%` });
  const open = (part) => (event) => {
    const start = Math.floor(part.start + (event.offsetX / event.target.offsetWidth) * (part.end - part.start - RATE));
    const first = part.kind === "unclear" && part.end - part.start <= OPENED ? part.start : Math.max(part.start, start);
    location.hash = link("story", { run: part.run, start: first, end: first + OPENED });
  };
  const parts = day.strip.filter((part) => part.kind !== "gap").map((part) =>
    h(`span.${KINDS.includes(part.kind) ? part.kind : "noise"}.word`, { style: placed(part.utc_ms, part.end_ms), title: `${clock(part)} ${part.kind}`, onclick: open(part) }));
  const gaps = day.gaps.map((gap) => h("span.gap", { style: placed(gap.start_ms, gap.end_ms), title: gap.cause }));
  const hours = [0, 1, 2, 3, 4].map((i) => h("time", {}, clock({ utc_ms: day.start_ms + (i * length) / 4 })));
  return h("section", { "aria-label": "The day's hours" },
    h("div.strip", {}, parts, gaps), h("div.hours", {}, hours),
    h("p.row.key.soft", {}, KINDS.map((kind) => h("span", {}, h(`i.${kind}`), kind))));
}
