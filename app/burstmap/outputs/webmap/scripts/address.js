// The page's state, which is a text for each key, and its copy in the address and the browser's history.

class Address {
  static KEYS = ["event", "window", "q", "country", "type", "killed", "since", "until", "order"];
  static FORMS = { killed: /^\d+$/, since: /^\d{4}-\d\d-\d\d$/, until: /^\d{4}-\d\d-\d\d$/ };

  constructor(events, onVisit) {
    this.events = events;
    addEventListener("popstate", () => {
      clearTimeout(this.timer);
      this.run = this.waiting = null;
      onVisit(this.read());
    });
  }

  // People cite stories by their ids, so #story=ID opens one too.
  read() {
    const given = new URLSearchParams(location.hash.slice(1));
    const valid = (key, value) => (value && (Address.FORMS[key]?.test(value) ?? true) ? value : "");
    const state = Object.fromEntries(Address.KEYS.map((key) => [key, valid(key, given.get(key))]));
    if (given.get("story") && !state.event) {
      const event = this.events.find(({ story }) => String(story.id) === given.get("story"));
      state.event = String((event?.story.lead ?? event)?.id ?? given.get("story"));
    }
    return state;
  }

  // A run of changes of one kind, such as typing or playing, is one step for Back. Browsers ration the writes.
  write(state, run) {
    const query = new URLSearchParams(
      Address.KEYS.filter((key) => state[key]).map((key) => [key, state[key]]),
    );
    const hash = `#${String(query).replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
    clearTimeout(this.timer);
    if (run && run === this.run) {
      this.waiting = hash;
      this.timer = setTimeout(() => this.catchUp(), 150);
      return;
    }
    this.catchUp();
    if (hash === (location.hash || "#")) return;
    this.run = run;
    history.pushState(null, "", hash);
  }

  catchUp() {
    if (this.waiting) history.replaceState(null, "", this.waiting);
    this.waiting = null;
  }
}
