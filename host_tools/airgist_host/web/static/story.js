// Shows a story in three linked panes: key words, summary and transcript. A span of words is [first, stop].

import { RATE, ask, clock, dated, h, link, reload, titled, toast } from "./common.js";
import * as player from "./player.js";

const DOUBTFUL = 0.6;
const LEAD_IN = 0.08 * RATE;
const overlap = ([first, stop], [otherFirst, otherStop]) => first < otherStop && otherFirst < stop;
const isDoubtful = ({ confidence }) => confidence !== null && confidence < DOUBTFUL;

function length(samples) {
  const seconds = Math.max(1, Math.round(samples / RATE));
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export async function showStory(query) {
  const story = await ask("story", query);
  const said = story.words.map(([text, start, end, confidence, advert]) => ({ text, start, end, confidence, advert }));
  const choices = { method: story.method, per_minute: story.per_minute, weight: 1 };
  const { run, start, end } = story;
  const whole = { run, start, end };
  const timeAt = (position) => ({ ...story, utc_ms: story.utc_ms + (1000 * (position - start)) / RATE });
  const timeOf = (i) => timeAt(said[i].start);
  const textOf = ([first, stop]) => said.slice(first, stop).map((word) => word.text).join(" ");
  const quoted = (span) => said.slice(...span).map((word) => [isDoubtful(word) ? h("span.doubtful", {}, word.text) : word.text, " "]);
  const samplesOf = ([first, stop]) => [said[first].start - LEAD_IN, said[stop - 1].end + LEAD_IN];
  const sentenceAt = (i) => story.sentences.find((span) => overlap(span, [i, i + 1]));
  let current = Math.max(0, said.findIndex((word) => word.end > query.start));

  const words = said.map(({ text, confidence, advert }, i) => {
    const doubtful = isDoubtful({ confidence });
    const title = confidence === null ? "" : `${Math.round(100 * confidence)}% sure`;
    return h(`span.word${doubtful ? ".doubtful" : ""}${advert ? ".sold" : ""}`, { title, onclick: () => getSelection().isCollapsed && playFrom(i), ondblclick: () => correct([i, i + 1]) }, text);
  });
  const keywords = story.keywords.map(({ text, places }) => h("button", { spans: places, onclick: () => light(places) }, text));
  const summary = h("div.pane.summary");
  const unclear = story.unclear.map(([from, to]) => {
    const label = `▶ Unclear speech, ${length(to - from)}, at ${clock(timeAt(from))}`;
    const title = "In another language, or too poor to make out. Its words are left out.";
    return { at: from, element: h("div", {}, h("button.unclear.stop", { title, disabled: !story.has_audio, onclick: () => player.play([[from, to]]) }, label)) };
  });
  // A sentence is broken where unclear speech falls within it.
  const breaks = story.unclear.map(([from]) => said.findIndex((word) => word.start >= from));
  const paragraphs = story.sentences.flatMap(([first, stop]) => {
    const edges = [...new Set([first, ...breaks.filter((i) => first < i && i < stop), stop])];
    return edges.slice(1).map((edge, k) => ({ at: said[edges[k]].start, element: h("p", {}, words.slice(edges[k], edge).map((word) => [word, " "])) }));
  });
  const transcript = h("div.pane.transcript", {}, [...unclear, ...paragraphs].sort((a, b) => a.at - b.at).map((part) => part.element));

  function fillSummary() {
    summary.replaceChildren(...story.summary.map((span) => {
      const [first] = span;
      function choose() {
        light([span]);
        point(first);
        play([span]);
      }
      return h("button.quote.stop", { spans: [span], onclick: choose }, h("time", {}, clock(timeOf(first))), h("span", {}, quoted(span)));
    }));
  }

  function reveal(element) {
    const pane = element?.closest(".pane");
    if (pane && (element.offsetTop < pane.scrollTop || element.offsetTop + element.offsetHeight > pane.scrollTop + pane.clientHeight)) {
      pane.scrollTop = element.offsetTop - pane.clientHeight / 3;
    }
  }

  function light(spans) {
    words.forEach((word, i) => word.classList.toggle("lit", spans.some((span) => overlap(span, [i, i + 1]))));
    for (const item of [...keywords, ...summary.children]) item.classList.toggle("lit", item.spans.some((a) => spans.some((b) => overlap(a, b))));
    for (const items of [keywords, [...summary.children], words]) reveal(items.find((item) => item.classList.contains("lit")));
  }

  function point(i) {
    words[current]?.classList.remove("now");
    words[(current = i)]?.classList.add("now");
    reveal(words[i]);
  }

  function play(spans) {
    if (!story.has_audio) toast("This audio has expired.");
    else if (spans.length) player.play(spans.map(samplesOf));
  }

  function playFrom(i) {
    light([sentenceAt(i)]);
    point(i);
    play([[i, words.length]]);
  }

  // What the reader has selected in the transcript, or else the sentence in hand.
  function chosen() {
    const selection = getSelection();
    const inside = selection.isCollapsed ? [] : words.flatMap((word, i) => (selection.containsNode(word, true) ? [i] : []));
    return inside.length ? [inside[0], inside.at(-1) + 1] : sentenceAt(current);
  }

  const spanOf = ([first, stop]) => ({ run, start: said[first].start, end: Math.max(said[stop - 1].end, said[stop - 1].start + 1) });

  async function change(kind, span, value) {
    const answer = await ask(kind, {}, { ...span, value });
    history.replaceState(null, "", link("story", whole));
    reload();
    return answer;
  }

  function correct(span) {
    const text = prompt("What was said:", textOf(span));
    if (text !== null && text !== textOf(span)) change("correction", spanOf(span), text);
  }

  async function copy() {
    const span = chosen();
    await navigator.clipboard.writeText(`“${textOf(span)}” (${[story.station, dated(timeOf(span[0]))].filter(Boolean).join(", ")})`);
    toast("Copied, with its station and time.");
  }

  const language = h("select", { "aria-label": "Language to recognise" }, h("option", { value: "" }, "as recorded"),
    Object.entries(story.languages).sort((a, b) => a[1].localeCompare(b[1])).map(([value, name]) => h("option", { value }, `as ${name}`)));

  async function again(event) {
    const span = getSelection().isCollapsed || !words.length ? whole : spanOf(chosen());
    Object.assign(event.target, { disabled: true, textContent: "Listening…" });
    try {
      const { n_words, lacks_audio } = await change("again", span, language.value);
      const found = n_words ? `Words added or changed: ${n_words}.` : "Nothing better was found.";
      toast(lacks_audio ? `${found} Words whose audio is gone were kept.` : found);
    } finally {
      Object.assign(event.target, { disabled: false, textContent: "Recognise again" });
    }
  }

  const control = (name, label, tag, attributes, ...options) => {
    const input = h(tag, attributes, options);
    input.value = choices[name];
    input.onchange = async () => {
      choices[name] = input.value;
      story.summary = (await ask("story", { ...whole, ...choices })).summary;
      fillSummary();
    };
    return h("label.soft", {}, `${label} `, input);
  };
  const button = (label, onclick, enabled = words.length > 0, id = "") => h("button", { onclick, disabled: !enabled, id, onmousedown: (event) => event.preventDefault() }, label);
  const isAdvert = words.length > 0 && said.every((word) => word.advert);

  if (story.has_audio) player.load(whole, (position) => {
    const i = said.findLastIndex((word) => word.start - 2 * LEAD_IN <= position);
    if (i >= 0 && i !== current) point(i);
  });
  else player.stop();
  fillSummary();
  requestAnimationFrame(() => {
    if (!words.length) return;
    light([sentenceAt(current)]);
    point(current);
  });
  const keys = {
    ArrowLeft: () => point(Math.max(0, current - 1)),
    ArrowRight: () => point(Math.min(words.length - 1, current + 1)),
    Enter: () => playFrom(current),
    s: () => play(story.summary),
    e: () => correct([current, current + 1]),
  };
  const wordless = unclear.length ? "Unclear speech" : "No words were heard";
  const untitled = words.length ? "Transcript" : wordless;
  const view = [
    h("h1", {}, titled(story) || untitled),
    h("p.soft", {}, [story.station, dated(story), `${Math.round((end - start) / RATE)} s`].filter(Boolean).join(" · ")),
    !story.has_audio && h("p.notice", {}, "This audio has expired, or has not been pulled. The words are kept for ever."),
    h("div.row", {},
      h("button.main", { onclick: keys.s, disabled: !story.has_audio || !story.summary.length }, "▶ Play summary"),
      button("Play all", () => player.play([[start, end]]), story.has_audio), button("Pause", player.toggle, story.has_audio),
      button("Copy quote", copy), button("Correct", () => correct(chosen())),
      button(story.pinned ? "Unpin" : "Pin", () => change("pin", whole, !story.pinned), true),
      button(isAdvert ? "Not an advert" : "Mark as advert", () => change("advert", getSelection().isCollapsed ? whole : spanOf(chosen()), !isAdvert)),
      h("span", {}, button("Recognise again", again, story.has_audio), " ", language),
      story.can_undo && button("Undo recognition", () => change("undo", whole).then(() => toast("The earlier words are back.")), true)),
    h("p.row", {},
      control("method", "Method", "select", {}, story.methods.map((name) => h("option", {}, name))),
      control("per_minute", "Length", "input", { type: "range", min: 0.5, max: 10, step: 0.5 }),
      control("weight", "Weight of confidence", "input", { type: "range", min: 0, max: 5, step: 0.25 })),
    h("div.panes", {},
      h("section", {}, h("h3", {}, "Key words"), h("div.pane.keywords", {}, keywords)),
      h("section", {}, h("h3", {}, "Summary"), summary),
      h("section", {}, h("h3", {}, "Transcript"), transcript)),
  ];
  return Object.assign(view, { shortcuts: words.length ? keys : {} });
}
