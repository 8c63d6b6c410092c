// A list of stories that grows on request, and says how many are still to come.

class Rows {
  static PAGE = 60;

  constructor(list, more, dates, symbols, onChoose) {
    Object.assign(this, { list, more, dates, symbols, onChoose });
    more.addEventListener("click", () => this.extend()[0].firstChild.focus());
  }

  show(entries) {
    this.entries = entries;
    this.list.replaceChildren();
    this.extend();
  }

  extend() {
    const listed = this.list.childElementCount;
    const rows = this.entries
      .slice(listed, listed + Rows.PAGE)
      .map((entry) => element("li", {}, this.row(entry)));
    this.list.append(...rows);
    const left = this.entries.length - listed - rows.length;
    Object.assign(this.more, { hidden: !left, textContent: `Show more (${figure(left)} left)` });
    return rows;
  }

  // The button of a story, if it is listed yet.
  button(story) {
    return this.list.children[this.entries.findIndex((entry) => entry.story === story)]?.firstChild;
  }

  row(entry) {
    const { story, events, lead } = entry;
    const all = story.events.length + story.others.length;
    const share = events.length < all ? `${figure(events.length)} of ` : "";
    const posts = counted(
      events.reduce((sum, { count }) => sum + count, 0),
      "post",
    );
    const facts = dotted(
      entry.type && capitalised(entry.type),
      all > 1 && share + counted(all, "event"),
      posts,
    );
    const further = new Set(
      events.map(({ place }) => place).filter((place) => place?.spot && place !== entry.place),
    ).size;
    const where = entry.place ? isolated(entry.place.name) : "No place";
    const hurt = toll(entry);
    return element(
      "button",
      { className: "row", onclick: () => this.onChoose(lead) },
      this.symbols.icon(entry.type),
      element(
        "span",
        {},
        element("b", { className: entry.place ? "" : "nowhere" }, where),
        further && ` and ${further} more`,
      ),
      element("span", { className: "aside" }, this.dates.span(entry.first, entry.last)),
      written("span", "text", lead.synopsis),
      element(
        "span",
        { className: "facts aside" },
        hurt && element("strong", {}, hurt),
        hurt && " · ",
        facts,
      ),
      this.strip(entry),
    );
  }

  // When in the page's period a story was told.
  strip({ story, type }) {
    const ticks = 60;
    const { length } = this.dates.windows;
    const canvas = element("canvas", { className: "strip", width: ticks, height: 1, ariaHidden: true });
    const pen = Object.assign(canvas.getContext("2d"), { fillStyle: `rgb(${this.symbols.colour(type)})` });
    for (const { window } of story.events)
      pen.fillRect(Math.floor((window * ticks) / length), 0, Math.ceil(ticks / length), 1);
    return canvas;
  }
}
