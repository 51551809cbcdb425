// Shows search results, with mentions over time.

import { ask, dated, h, link, notices, storyLink } from "./common.js";

const DAY_MS = 86400000;
const LEAST_BACK_MS = 27 * DAY_MS, MOST_BACK_MS = 730 * DAY_MS; // how far the chart reaches from the last mention
const SHORTEST_STEM = 4; // letters; a shorter word is marked only where it stands whole

export async function showSearch(query) {
  const { hits, mentions, notices: told } = await ask("find", query);
  const filter = (name, label, type) => h("label.soft", {}, `${label} `,
    h("input", { type, value: query[name] ?? "", onchange: (event) => (location.hash = link("search", { ...query, [name]: event.target.value })) }));
  return [
    h("h1", {}, `Search: ${query.q}`),
    h("div.row", {}, filter("since", "From", "date"), filter("until", "to", "date"), filter("station", "Station", "text")),
    notices(told),
    hits.length ? chart(mentions, query) : h("p", {}, "Nothing was found."),
    hits.map((hit) => h("a.quote.wide.stop", { href: storyLink(hit) },
      h("time", {}, dated(hit), h("br"), hit.station),
      h("span", {}, !hit.exact && h("span.tag", {}, "Sounds like"), hit.advert && h("span.tag", {}, "Advert"), marked(hit.text, query.q)))),
  ];
}

function marked(text, query) {
  const plain = (word) => word.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const wanted = query.split(/\s+/).map(plain).filter(Boolean);
  const isWanted = (word) => wanted.some((each) => (each.length >= SHORTEST_STEM ? word.startsWith(each) : word === each));
  return text.split(/(\s+)/).map((word) => (isWanted(plain(word)) ? h("mark", {}, word) : word));
}

function chart(mentions, query) {
  const days = Object.keys(mentions);
  if (!days.length) return null;
  const most = Math.max(...Object.values(mentions));
  const last = Date.parse(days.at(-1));
  const first = Math.max(last - MOST_BACK_MS, Math.min(Date.parse(days[0]), last - LEAST_BACK_MS));
  const iso = (ms) => new Date(ms).toISOString().slice(0, 10);
  const bars = [];
  for (let ms = first; ms <= last; ms += DAY_MS) {
    const day = iso(ms), count = mentions[day] ?? 0;
    bars.push(h("a", { href: link("search", { ...query, since: day, until: day }), tabIndex: -1, title: `${day}: ${count}`, style: { height: `${(100 * count) / most}%` } }));
  }
  return [h("div.chart", {}, bars), h("p.hours.soft", {}, h("span", {}, iso(first)), h("span", {}, `Mentions a day, up to ${most}`), h("span", {}, iso(last)))];
}
