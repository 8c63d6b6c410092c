// One event, under the timeline of its story.

class Detail {
  constructor(dates, symbols, onChoose) {
    Object.assign(this, { dates, symbols, onChoose });
    this.section = byId("detail");
    this.neighbours = new Rows(byId("neighbours"), byId("more-neighbours"), dates, symbols, onChoose);
    byId("back").addEventListener("click", () => onChoose(null));
  }

  // Within one story the timeline stays as it is, and so the focus stays on its step.
  show(event) {
    const { story, place } = event;
    const fresh = this.section.hidden || story !== this.story;
    this.section.hidden = false;
    if (fresh) this.tell(story);
    byId("where").textContent = place ? isolated(place.address) : "No place";
    const hurt = toll(story.id ? story : event);
    Detail.fill(
      "kind",
      event.type && element("span", {}, ...this.symbols.named(event.type)),
      hurt &&
        element("span", {}, element("strong", {}, hurt), this.steps.size > 1 && " in all", " (unverified)"),
    );
    const exactness = place
      ? !place.spot && "Where in this area is not known."
      : "Its posts give no place to map.";
    const about = dotted(
      this.dates.span(event.window),
      `event ${event.id}`,
      `rank ${event.rank}`,
      event.confirmed && "confirmed",
    );
    Detail.fill(
      "event",
      written("p", "synopsis", event.synopsis),
      event.note && element("p", { className: "note" }, "Reviewer's note", written("span", "", event.note)),
      element("p", { className: "aside" }, dotted(about, exactness)),
    );
    this.quote(event);
    const names = event.origins.map(({ name }) => isolated(name)).join(", ");
    Detail.fill(
      "context",
      names && element("p", { className: "origins" }, `Also involved: ${names}`),
      element("p", { className: "aside" }, dotted(...event.keywords.map(isolated))),
    );

    for (const [step, button] of this.steps) button.setAttribute("aria-current", step === event);
    // A step that was just clicked must stay under the pointer.
    const side = fresh ? "center" : "nearest";
    this.steps.get(event).scrollIntoView({ block: side, inline: side, container: "nearest" });
    if (fresh) {
      this.section.scrollTop = 0;
      byId("where").focus({ preventScroll: true });
    }
  }

  static fill(id, ...children) {
    byId(id).replaceChildren(...children.filter(Boolean));
  }

  // The other stories at the event's place.
  list(entries) {
    byId("nearby").hidden = !entries.length;
    byId("nearby-title").textContent = `Also at this place: ${figure(entries.length)}`;
    this.neighbours.show(entries);
  }

  tell(story) {
    this.story = story;
    this.steps = new Map(stepsOf(story).map((step) => [step, this.step(step)]));
    const outside = story.others.length && `${figure(story.others.length)} outside this map's filters`;
    byId("story-title").textContent = dotted(
      `Story in ${counted(this.steps.size, "event")}`,
      outside,
      `id ${story.id}`,
    );
    byId("story-title").hidden = !story.id;
    byId("story").hidden = this.steps.size === 1;
    byId("story").replaceChildren();
    for (const button of this.steps.values()) byId("story").append(element("li", {}, button));
    const changes = story.tolls ?? [];
    byId("tolls").hidden = changes.length < 2;
    Detail.fill(
      "toll-changes",
      ...changes.map((change) =>
        element(
          "li",
          {},
          element("span", { className: "aside" }, this.dates.instant(change.time)),
          ` ${toll(change)}`,
        ),
      ),
    );
  }

  step(step) {
    return element(
      "button",
      { className: "step", disabled: !step.id, onclick: () => this.onChoose(step) },
      element("b", {}, step.place ? isolated(step.place.name) : "No place"),
      element(
        "span",
        { className: "aside" },
        dotted(this.dates.start(step.start), toll({ killed: step.killed })),
      ),
      step.id && written("span", "text", step.synopsis),
    );
  }

  quote({ id, posts, count }) {
    const some = posts.length < count;
    byId("posts-title").textContent = (some ? `${posts.length} of ` : "") + counted(count, "post");
    byId("unquoted").hidden = !some;
    byId("unquoted").textContent = `Copies and later posts are not in this file. See: burstmap show ${id}`;
    Detail.fill(
      "posts",
      ...posts.map(({ time, author, url, text }) => {
        const when = this.dates.instant(time);
        const link =
          /^https?:\/\//i.test(url) &&
          element("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, when);
        const source = element(
          "div",
          { className: "aside" },
          author && element("bdi", {}, author),
          author && " · ",
          link || when,
        );
        return element("li", { className: "post" }, source, written("div", "", text));
      }),
    );
  }
}
