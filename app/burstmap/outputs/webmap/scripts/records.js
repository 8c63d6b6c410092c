// The page's data, with ids turned into references, and what the list and the map make of some events.

// Gives the events, strongest first. One that has no story gets one of its own, without an id.
function linked({ windows, events, stories, places }) {
  const index = (records) => new Map(records.map((record) => [record.id, record]));
  const [placeOf, storyOf, eventOf] = [places, stories, events].map(index);
  const positions = new Map(windows.map(([start], position) => [start, position]));
  for (const place of places) place.xy = ol.proj.fromLonLat(place.point);
  for (const story of stories) {
    Object.assign(story, { events: [], others: story.others ?? [], lead: eventOf.get(story.lead) });
    for (const each of [story, ...story.others]) each.place = placeOf.get(each.place);
  }
  for (const event of events) {
    event.window = positions.get(event.start);
    event.place = placeOf.get(event.place);
    event.origins = (event.origins ?? []).map((id) => placeOf.get(id));
    event.story = storyOf.get(event.story) ?? { events: [], others: [] };
    event.story.events.push(event);
  }
  return [...events].sort((a, b) => b.score - a.score || a.start - b.start || a.rank - b.rank);
}

// A story's events in order of time, with those that the page was made without.
function stepsOf(story) {
  return [...story.events, ...story.others].sort((a, b) => a.start - b.start);
}

// One entry for each story of these events. Where only some of a story's are given, the strongest speaks.
function entriesOf(events, inOneWindow) {
  const groups = new Map();
  for (const event of events) groups.get(event.story)?.push(event) ?? groups.set(event.story, [event]);
  return [...groups].map(([story, shown]) => {
    const whole = story.lead && shown.length === story.events.length + story.others.length;
    const { place, type } = whole ? story : shown[0];
    const { killed, injured } = story.id && (whole || !inOneWindow) ? story : shown[0];
    const [first, last] = [Math.min, Math.max].map((end) =>
      shown.reduce((a, b) => end(a, b.window), shown[0].window),
    );
    return {
      story,
      events: shown,
      lead: whole ? story.lead : shown[0],
      place,
      type,
      killed,
      injured,
      first,
      last,
    };
  });
}

// One site for each place, where the strongest story stands for all. A story that has a spot shades no area round it.
function sitesOf(entries) {
  const sites = new Map();
  for (const entry of entries) {
    const exact = new Set(entry.events.filter(({ place }) => place?.spot).map(({ place }) => place.country));
    for (const event of [entry.lead, ...entry.events]) {
      const { place } = event;
      if (!place || sites.has(place) || (!place.spot && exact.has(place.country))) continue;
      sites.set(place, {
        place,
        event,
        type: event.type,
        killed: place === entry.place ? entry.killed : undefined,
      });
    }
  }
  return [...sites.values()].sort((a, b) => b.event.score - a.event.score);
}
