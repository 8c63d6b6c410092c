// The slider and its histogram. A position is a window's index, or null for all windows.

class Timeline {
  static MOST_BARS = 400;

  constructor(windows, zone, onMove) {
    this.windows = windows;
    this.onMove = onMove;
    this.position = null;
    this.slider = document.getElementById("slider");
    this.slider.max = windows.length - 1;
    this.slider.style.setProperty("--bar", `${100 / windows.length}%`);
    this.slider.addEventListener("input", () => this.move(this.slider.valueAsNumber));
    this.slider.addEventListener("click", () => this.position === null && this.move(this.slider.valueAsNumber));

    const format = (options) => new Intl.DateTimeFormat("en-GB", { timeZone: zone, ...options });
    const date = { day: "numeric", month: "short", year: "numeric" };
    const time = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
    const clock = format(time);
    this.wholeDays = windows.every((bounds) => bounds.every((bound) => clock.format(1000 * bound) === "00:00"));
    this.instants = format({ ...date, ...time });
    this.dates = this.wholeDays ? format(date) : this.instants;
    this.zone = zone;
    document.getElementById("first").textContent = this.dates.format(1000 * windows[0][0]);
    document.getElementById("last").textContent = this.dates.format(1000 * windows.at(-1)[0]);

    const histogram = document.getElementById("histogram");
    histogram.setAttribute("viewBox", `0 0 ${windows.length} 1`);
    histogram.addEventListener("click", ({ clientX }) => {
      const { left, width } = histogram.getBoundingClientRect();
      this.move(Math.min(Math.floor(((clientX - left) / width) * windows.length), windows.length - 1));
    });
    document.getElementById("all").addEventListener("click", () => {
      this.play(false);
      this.move(this.position === null ? this.slider.valueAsNumber : null);
    });
    document.getElementById("play").addEventListener("click", () => this.play(!this.timer));
  }

  // The dates from one window to another.
  span(first, last = first) {
    const end = 1000 * this.windows[last][1] - (this.wholeDays ? 1 : 0);
    return this.dates.formatRange(1000 * this.windows[first][0], end);
  }

  play(on) {
    clearInterval(this.timer);
    this.timer = null;
    document.getElementById("play").setAttribute("aria-pressed", on);
    if (!on) return;
    const last = this.windows.length - 1;
    if (this.position === null || this.position === last) this.move(0);
    this.timer = setInterval(() => (this.position < last ? this.move(this.position + 1) : this.play(false)), 900);
  }

  move(position) {
    this.mark(position);
    this.onMove();
  }

  mark(position) {
    this.position = position;
    const all = position === null;
    const dates = all ? this.span(0, this.windows.length - 1) : this.span(position);
    if (!all) this.slider.value = position;
    this.slider.setAttribute("aria-valuetext", dates);
    document.getElementById("when").textContent = `${dates} (${this.zone})`;
    document.getElementById("all").setAttribute("aria-pressed", all);
    document.getElementById("current").setAttribute("d", all ? "" : this.bars[Math.floor(position / this.windowsPerBar)]);
  }

  // Bars of these events' posts. Where windows are too many to see, a bar shows the busiest of several.
  count(events) {
    const posts = new Array(this.windows.length).fill(0);
    for (const event of events) posts[event.window] += event.count;
    const width = (this.windowsPerBar = Math.ceil(posts.length / Timeline.MOST_BARS));
    const heights = Array.from({ length: Math.ceil(posts.length / width) }, (_, bar) =>
      Math.max(...posts.slice(bar * width, (bar + 1) * width)),
    );
    const tallest = Math.max(...heights);
    this.bars = heights.map((height, bar) =>
      height ? `M${(bar + 0.08) * width} 1v${-Math.max(height / tallest, 0.05)}h${0.84 * width}V1z` : "",
    );
    document.getElementById("bars").setAttribute("d", this.bars.join(""));
    document.getElementById("scale").textContent = `Posts in events, up to ${tallest.toLocaleString("en")} a window`;
    this.mark(this.position);
  }
}
