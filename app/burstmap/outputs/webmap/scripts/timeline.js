// The slider and its histogram. A position is a window's index, or null for all windows.

class Timeline {
  static MOST_BARS = 300;

  constructor(dates, onMove) {
    this.dates = dates;
    this.onMove = onMove;
    const { windows } = dates;
    this.windowsPerBar = Math.ceil(windows.length / Timeline.MOST_BARS);
    this.slider = Object.assign(byId("slider"), { max: windows.length - 1 });
    this.slider.style.setProperty("--bar", `${100 / windows.length}%`);
    this.slider.addEventListener("input", () => this.pick(this.slider.valueAsNumber, "slide"));
    this.slider.addEventListener(
      "click",
      () => this.position === null && this.pick(this.slider.valueAsNumber),
    );
    byId("first").textContent = dates.start(windows[0][0]);
    byId("last").textContent = dates.start(windows.at(-1)[0]);

    const histogram = byId("histogram");
    histogram.setAttribute("viewBox", `0 0 ${windows.length} 1`);
    histogram.addEventListener("click", ({ clientX }) => {
      const { left, width } = histogram.getBoundingClientRect();
      const position = Math.max(0, Math.min(((clientX - left) / width) * windows.length, windows.length - 1));
      this.pick(this.busiest(Math.floor(position / this.windowsPerBar)));
    });
    byId("all").addEventListener("click", () =>
      this.pick(this.position === null ? this.slider.valueAsNumber : null),
    );
    byId("play").addEventListener("click", () => (this.timer ? this.stop() : this.play()));
  }

  pick(position, run) {
    this.stop();
    this.onMove(position, run);
  }

  // Through the windows that have something to show. From the last one, it starts again.
  play() {
    const after = (position) => this.posts.findIndex((posts, index) => posts && index > position);
    const move = (position) => (position < 0 ? this.stop() : this.onMove(position, "play"));
    byId("play").setAttribute("aria-pressed", true);
    this.timer = setInterval(() => move(after(this.position)), 900);
    if (this.position === null || after(this.position) < 0) move(after(-1));
  }

  stop() {
    clearInterval(this.timer);
    this.timer = null;
    byId("play").setAttribute("aria-pressed", false);
  }

  // Where windows are too many to see, a bar stands for the busiest of several.
  busiest(bar) {
    const posts = this.posts.slice(bar * this.windowsPerBar, (bar + 1) * this.windowsPerBar);
    return bar * this.windowsPerBar + posts.indexOf(Math.max(...posts));
  }

  // Bars of these events' posts.
  count(events) {
    this.posts = new Array(this.dates.windows.length).fill(0);
    for (const event of events) this.posts[event.window] += event.count;
    const width = this.windowsPerBar;
    const heights = Array.from(
      { length: Math.ceil(this.posts.length / width) },
      (_, bar) => this.posts[this.busiest(bar)],
    );
    const tallest = Math.max(...heights);
    this.bars = heights.map((height, bar) =>
      height ? `M${(bar + 0.08) * width} 1v${-Math.max(height / tallest, 0.05)}h${0.84 * width}V1z` : "",
    );
    byId("bars").setAttribute("d", this.bars.join(""));
    byId("scale").textContent = `Posts in events, up to ${figure(tallest)} a window`;
  }

  mark(position, { since, until }) {
    this.position = position;
    const all = position === null;
    const { windows, zone } = this.dates;
    const first = since ? windows.findIndex((_, index) => this.dates.days(index)[1] >= since) : 0;
    const last = until
      ? windows.findLastIndex((_, index) => this.dates.days(index)[0] <= until)
      : windows.length - 1;
    const range = first >= 0 && first <= last ? this.dates.span(first, last) : "No window in these dates";
    const when = all ? range : this.dates.span(position);
    if (!all) this.slider.value = position;
    this.slider.setAttribute("aria-valuetext", when);
    byId("when").textContent = `${when} (${zone})`;
    byId("all").setAttribute("aria-pressed", all);
    byId("current").setAttribute("d", all ? "" : this.bars[Math.floor(position / this.windowsPerBar)]);
  }
}
