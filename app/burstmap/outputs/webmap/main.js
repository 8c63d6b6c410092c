// Ties the chart, the timeline and the panel to the data.

const { zone, windows, events, base } = JSON.parse(document.getElementById("data").textContent);
const search = document.getElementById("search");

const positions = new Map(windows.map(([start], position) => [start, position]));
const stories = new Map();
for (const event of events) {
  event.window = positions.get(event.start);
  event.site = String(event.point);
  if (!event.story) continue;
  if (!stories.has(event.story)) stories.set(event.story, []);
  stories.get(event.story).push(event);
}
events.sort((a, b) => b.score - a.score || a.start - b.start || a.rank - b.rank);

let matching = events;
let shown = events;
const chart = new Chart(base, events, choose);
const timeline = new Timeline(windows, zone, refresh);
const panel = new Panel(timeline, (event) => {
  choose(event);
  if (event) chart.reveal(event);
});

function refresh() {
  const { position } = timeline;
  shown = position === null ? matching : matching.filter((event) => event.window === position);
  if (position !== null) shown.sort((a, b) => a.rank - b.rank);
  chart.show(shown);
  panel.rank(shown);
  choose(null);
}

function choose(event) {
  if (event) timeline.play(false);
  // A step of a story may lie in another window.
  if (event && timeline.position !== null && timeline.position !== event.window) timeline.move(event.window);
  const story = stories.get(event?.story) ?? [];
  const neighbours = event && shown.filter((other) => other.site === event.site && other !== event && !story.includes(other));
  chart.highlight(event, story);
  panel.describe(event, story, neighbours);
}

// Without case or accents.
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function filter() {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  matching = events.filter((event) =>
    words.every((word) => (event.words ??= folded([event.address, event.synopsis, ...event.keywords].join(" "))).includes(word)),
  );
  timeline.count(matching);
  refresh();
}

search.addEventListener("input", filter);
document.addEventListener("keydown", ({ key }) => key === "Escape" && choose(null));
document.getElementById("continuing").hidden = stories.size === 0;
filter();
