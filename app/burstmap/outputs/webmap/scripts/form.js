// The controls of the filters, and the legend.

class Form {
  constructor(events, countries, dates, symbols, onChange) {
    this.fields = {
      q: "search",
      country: "country",
      killed: "killed",
      since: "since",
      until: "until",
      order: "order",
    };
    for (const [key, id] of Object.entries(this.fields)) {
      const field = (this.fields[key] = byId(id));
      const typed = field.tagName === "INPUT";
      field.addEventListener(typed ? "input" : "change", () =>
        onChange({ [key]: field.value }, typed && key),
      );
    }
    byId("clear").addEventListener("click", () => {
      onChange(Object.fromEntries([...FILTERS, "window"].map((key) => [key, ""])));
      byId("summary").focus();
    });

    const codes = new Set(events.map(({ place }) => place?.country).filter(Boolean));
    const options = [...codes].map((code) => new Option(countries[code], code));
    byId("country").append(...options.sort((a, b) => a.text.localeCompare(b.text, "en")));
    if (events.some(({ place }) => !place)) byId("country").add(new Option("No place", NO_PLACE), 1);
    const [min, max] = [dates.days(0)[0], dates.days(dates.windows.length - 1)[1]];
    for (const id of ["since", "until"]) Object.assign(byId(id), { min, max });

    this.types = symbols.types.filter(Boolean).map((value) => element("input", { type: "checkbox", value }));
    byId("types").append(...this.types.map((box) => element("label", {}, box, ...symbols.named(box.value))));
    byId("types").addEventListener("change", () => {
      onChange({
        type: this.types
          .filter(({ checked }) => checked)
          .map(({ value }) => value)
          .join(),
      });
    });
    for (const part of [byId("types"), byId("killed").parentNode, byId("deadliest")])
      part.hidden = !this.types.length;

    this.keys = new Map(symbols.types.map((type) => [type, element("span", {}, ...symbols.named(type))]));
    byId("keys").prepend(...this.keys.values());
    byId("legend").open = byId("filters").open = matchMedia(
      "(min-width: 761px) and (min-height: 561px)",
    ).matches;
  }

  // The legend has what these events need.
  explain(events) {
    const types = new Set(events.map(({ type }) => type ?? ""));
    for (const [type, key] of this.keys) key.hidden = !types.has(type);
    byId("vague").hidden = !events.some(({ place }) => place && !place.spot);
  }

  show(state) {
    // Setting a field while it is being typed in would move the cursor.
    for (const [key, field] of Object.entries(this.fields))
      if (field.value !== state[key]) field.value = state[key];
    for (const box of this.types) box.checked = state.type.split(",").includes(box.value);
    const set = FILTERS.filter((key) => key !== "q" && state[key]).length;
    byId("set").textContent = set ? `(${set} set)` : "";
    byId("clear").hidden = ![...FILTERS, "window"].some((key) => state[key]);
  }
}
