// The side panel: the ranked list, or one event. What people wrote only ever enters the page as text nodes.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

class Panel {
  static PAGE = 60;

  constructor(timeline, onChoose) {
    this.timeline = timeline;
    this.onChoose = onChoose;
    for (const id of ["ranking", "summary", "list", "more", "detail"]) this[id] = document.getElementById(id);
    this.more.addEventListener("click", () => this.extend());
  }

  rank(events) {
    this.events = events;
    this.summary.textContent = events.length ? `${counted(events.length, "event")}, strongest first` : "No events";
    this.list.replaceChildren();
    this.extend();
    this.ranking.scrollTop = 0;
  }

  extend() {
    const listed = this.list.childElementCount;
    const all = this.timeline.position === null;
    const next = this.events.slice(listed, listed + Panel.PAGE);
    this.list.append(...next.map((event, i) => this.row(event, all ? listed + i + 1 : event.rank, all)));
    this.more.hidden = listed + next.length === this.events.length;
  }

  row(event, number, dated, current = false) {
    const remark = dated ? this.timeline.dates.format(1000 * event.start) : counted(event.count, "post");
    return element(
      "li",
      {},
      element(
        "button",
        { className: event.continues ? "row continues" : "row", ariaCurrent: current, onclick: () => this.onChoose(event) },
        element("span", { className: "number" }, String(number)),
        element("b", {}, event.place),
        element("span", { className: "aside" }, remark),
        element("span", { className: "text", dir: "auto" }, event.synopsis),
      ),
    );
  }

  post({ time, author, url, text }) {
    const when = this.timeline.instants.format(new Date(time));
    const link = /^https?:\/\//i.test(url) && element("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, when);
    return element(
      "li",
      { className: "post" },
      element("div", { className: "aside" }, author && element("bdi", {}, author), author && " · ", link || when),
      element("div", { dir: "auto" }, text),
    );
  }

  // Show an event with its story and the other events at its place or, given none, the list again.
  describe(event, story, neighbours) {
    this.ranking.hidden = Boolean(event);
    this.detail.hidden = !event;
    if (!event) return;
    const paragraph = (className, text) => text && element("p", { className, dir: "auto" }, text);
    const section = (id, title, items) => (items.length ? [element("h3", {}, title), element("ol", { id }, ...items)] : []);
    const steps = story.length > 1 ? story.map((step, i) => this.row(step, i + 1, true, step === event)) : [];
    const others = neighbours.slice(0, Panel.PAGE).map((other) => this.row(other, "•", true));
    const posts = event.posts.map((post) => this.post(post));
    const parts = [
      element("button", { id: "back", className: "plain", onclick: () => this.onChoose(null) }, "← Back to the list"),
      element("h2", {}, event.address),
      paragraph("aside", `${this.timeline.span(event.window)} · rank ${event.rank} · event ${event.id}`),
      paragraph("synopsis", event.synopsis),
      paragraph("aside", event.keywords.join(" · ")),
      paragraph("origins", event.origins && `Also involved: ${event.origins.map(({ place }) => place).join(", ")}`),
      paragraph("note", event.note && `Reviewer's note: ${event.note}`),
      ...section("story", `Story in ${counted(steps.length, "event")}`, steps),
      ...section("posts", (posts.length < event.count ? `${posts.length} of ` : "") + counted(event.count, "post"), posts),
      ...section("neighbours", "Also at this place", others),
    ];
    this.detail.replaceChildren(...parts.filter(Boolean));
    this.detail.scrollTop = 0;
    const step = this.detail.querySelector("[aria-current=true]");
    step?.closest("ol").scrollTo(0, step.offsetTop - step.offsetHeight);
    this.detail.focus();
  }
}
