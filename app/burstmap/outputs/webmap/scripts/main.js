// Ties the parts together. Every control asks for a new state, and `show` alone makes the page agree with it.

const data = JSON.parse(byId("data").textContent);
const { zone, looks } = JSON.parse(byId("settings").textContent);
const events = linked(data);
const dates = new Dates(data.windows, zone);
const symbols = new Symbols(looks, events);
const sieve = new Sieve(events, data.base.countries, dates);
const address = new Address(events, (visited) => {
  timeline.stop();
  show(visited);
});
const chart = new Chart(data.base, events, symbols, (event) => choose(event, true));
const timeline = new Timeline(dates, slide);
const form = new Form(events, data.base.countries, dates, symbols, (changes, run) =>
  change({ ...changes, event: "" }, run),
);
const list = new StoryList(dates, symbols, data.stories.length > 0, choose);
const detail = new Detail(dates, symbols, choose);

let state = {};
let passing, shown, chosen, viewOfList;

function change(changes, run, fromMap) {
  show({ ...state, ...changes }, fromMap);
  address.write(state, run);
}

// A step of a story may lie in another window.
function choose(event, fromMap) {
  timeline.stop();
  const window = event && state.window ? dates.name(event.window) : state.window;
  change({ event: String(event?.id ?? ""), window }, null, fromMap);
}

// The open story stays open if it has an event in the new window.
function slide(position, run) {
  const event =
    position === null
      ? chosen
      : [chosen, ...(chosen?.story.events ?? [])].find((each) => each?.window === position);
  change({ window: dates.name(position), event: String(event?.id ?? "") }, run);
}

function show(next, fromMap = false) {
  const [before, wasOpen] = [state, chosen];
  const changed = (...keys) => keys.some((key) => next[key] !== before[key]);
  const [filtered, moved] = [changed(...FILTERS), changed("window", "order")];
  const position = dates.position(next.window);
  state = next;
  chosen = events.find(({ id }) => String(id) === state.event);
  byId("missing").hidden = Boolean(chosen) || !state.event;
  form.show(state);

  if (filtered) timeline.count((passing = sieve.passing(state)));
  if (filtered || moved) {
    shown = position === null ? passing : passing.filter(({ window }) => window === position);
    const entries = entriesOf(shown, position !== null);
    timeline.mark(position, state);
    chart.show(sitesOf(entries));
    form.explain(shown);
    list.show(entries, state.order);
  }
  showPanel(wasOpen, position !== null);
  chart.map.updateSize(); // on a phone, an open event takes room from the map
  moveCamera(wasOpen, filtered, moved, fromMap);
  chart.highlight(chosen);
}

function showPanel(wasOpen, inOneWindow) {
  const focus = document.activeElement;
  document.body.classList.toggle("open", Boolean(chosen));
  if (chosen) {
    list.leave(chosen.story);
    if (chosen !== wasOpen) detail.show(chosen);
    const there = shown.filter(
      ({ place, story }) => place && place === chosen.place && story !== chosen.story,
    );
    detail.list(entriesOf(there, inOneWindow));
  } else if (wasOpen) {
    detail.section.hidden = true;
    list.resume(wasOpen.story, focus === document.body || detail.section.contains(focus));
  }
}

// To the chosen event; back to where the list was read; or to what passes the filters.
function moveCamera(wasOpen, filtered, moved, fromMap) {
  const { camera } = chart;
  const places = chart.sites.map(({ place }) => place);
  if (filtered) viewOfList = null;
  else if (chosen && !wasOpen) viewOfList = camera.position();

  if (chosen?.place) {
    const tied = [...chosen.origins, ...wayTo(chosen)];
    if (chosen !== wasOpen) camera.centre(chosen.place, tied, fromMap || chosen.story === wasOpen?.story);
  } else if (wasOpen && viewOfList) camera.go(viewOfList);
  else if (filtered || wasOpen || (moved && !camera.seesAny(places))) camera.frame(places);
}

// The first click of two changes what lies under the pointer, so the second must not count.
let pressed;
for (const kind of ["mousedown", "click"]) {
  const guard = (click) => {
    const control = click.target.closest("button, a");
    if (click.detail < 2) pressed = control;
    else if (control !== pressed) {
      click.preventDefault();
      click.stopPropagation();
    }
  };
  document.addEventListener(kind, guard, true);
}
document.addEventListener("keydown", ({ key }) => key === "Escape" && chosen && choose(null));
show(address.read());
