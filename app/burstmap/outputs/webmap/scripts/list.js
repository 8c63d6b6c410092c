// The main list: its order, its summary, and keeping the reader's place in it while an event is open.

class StoryList {
  static ORDERS = new Map([
    ["latest", (a, b) => b.last - a.last],
    ["deadliest", (a, b) => (b.killed ?? -1) - (a.killed ?? -1) || (b.injured ?? -1) - (a.injured ?? -1)],
  ]);

  constructor(dates, symbols, hasStories, onChoose) {
    this.section = byId("ranking");
    this.hasStories = hasStories;
    this.rows = new Rows(byId("list"), byId("more"), dates, symbols, onChoose);
  }

  // Entries come strongest first.
  show(entries, order) {
    const events = entries.flatMap((entry) => entry.events);
    const placeless = events.filter(({ place }) => !place).length;
    const stories = this.hasStories ? `${counted(entries.length, "story", "stories")} in ` : "";
    const off = placeless ? `, ${figure(placeless)} with no place on the map` : "";
    byId("summary").textContent = events.length
      ? stories + counted(events.length, "event") + off
      : "No events";
    this.rows.show([...entries].sort(StoryList.ORDERS.get(order) ?? (() => 0)));
    // Back to the first row, but without moving the filters while they are in use.
    this.scrolled = this.section.scrollTop = Math.min(this.section.scrollTop, byId("tally").offsetTop);
  }

  leave(story) {
    if (this.section.hidden) return;
    this.left = story;
    this.scrolled = this.section.scrollTop;
    this.section.hidden = true;
  }

  // The focus goes to the story that was open, unless it is on a control that is still there.
  resume(story, takesFocus) {
    this.section.hidden = false;
    this.section.scrollTop = this.scrolled;
    if (takesFocus) (this.rows.button(story) ?? this.rows.button(this.left) ?? byId("summary")).focus();
  }
}
