// Which events pass the filters. Country, type, toll and dates mean what they do in `burstmap events`.

const FILTERS = ["q", "country", "type", "killed", "since", "until"];
const NO_PLACE = "none";

// Without case, accents or punctuation.
function folded(text) {
  return text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

class Sieve {
  constructor(events, countries, dates) {
    this.events = events;
    this.dates = dates;
    this.countries = new Set(Object.values(countries).map(folded));
  }

  passing({ q, country, type, killed, since, until }) {
    const types = type.split(",");
    const tests = [
      country && ((event) => (event.place ? event.place.country : NO_PLACE) === country),
      type && ((event) => types.includes(event.type)),
      killed && ((event) => (event.killed ?? 0) >= Number(killed)),
      since && ((event) => this.dates.days(event.window)[1] >= since),
      until && ((event) => this.dates.days(event.window)[0] <= until),
      q && this.search(folded(q)),
    ].filter(Boolean);
    return this.events.filter((event) => tests.every((test) => test(event)));
  }

  // A country's name finds what lies in it. Otherwise a word finds those that begin with it, unless it is a place.
  search(phrase) {
    const names = (place) => (place ? (place.names ??= place.address.split(", ").map(folded)) : []);
    if (this.countries.has(phrase)) return ({ place }) => names(place).includes(phrase);
    this.placeNames ??= new Set([...this.countries, ...this.events.flatMap(({ place }) => names(place))]);
    const patterns = phrase.split(" ").map((word) => {
      if (direction(word) === "rtl") return word; // Arabic joins "the", "in" and "and" to the front of a word
      return this.placeNames.has(word) ? ` ${word} ` : ` ${word}`;
    });
    return (event) => {
      event.words ??= ` ${folded([event.place?.address, event.type, event.synopsis, ...event.keywords].join(" "))} `;
      return patterns.every((pattern) => event.words.includes(pattern));
    };
  }
}
