// The map itself: land, names, a circle for each place with events, and lines to the chosen event.

class Chart {
  static NEW = "217, 72, 43";
  static CONTINUING = "112, 64, 150";
  static FLOW = "23, 112, 120";
  static MOST_LABELS = 150;

  constructor(base, events, onChoose) {
    // A high percentile, so that one huge event does not shrink all the others.
    const scores = events.map((event) => event.score).sort((a, b) => b - a);
    this.topScore = scores[Math.floor(scores.length / 200)];
    this.circles = new Map();
    const bestFirst = (a, b) => a.get("order") - b.get("order");
    this.markers = new ol.layer.Vector({ renderOrder: bestFirst, style: (marker) => this.circle(marker.get("event")) });
    this.labels = new ol.layer.Vector({ declutter: true, renderOrder: bestFirst, style: (label) => this.label(label) });
    this.chosen = new ol.layer.Vector({ declutter: true });
    this.map = new ol.Map({
      target: "map",
      controls: [new ol.control.Zoom()],
      layers: [...Chart.baseLayers(base), this.markers, this.labels, this.chosen],
      view: new ol.View({ center: [0, 0], zoom: 2, maxZoom: 11, multiWorld: true, enableRotation: false }),
    });
    this.map.on("moveend", () => [this.labels, this.chosen].forEach((layer) => layer.changed()));
    this.map.on("click", ({ pixel }) => onChoose(this.eventAt(pixel)));
    this.map.on("pointermove", ({ pixel, dragging }) => {
      if (!dragging) this.map.getTargetElement().classList.toggle("pointing", Boolean(this.eventAt(pixel)));
    });
    this.frame(events.map((event) => event.point), 7);
    // The world opens no narrower than the map, or its ends would show twice.
    const view = this.map.getView();
    view.setZoom(Math.max(view.getZoom(), Math.log2(this.map.getSize()[0] / 256)));
  }

  static baseLayers({ countries, regions, names }) {
    const polyline = new ol.format.Polyline({ factor: 1e3 });
    const ring = (encoded) => polyline.readGeometry(encoded, { featureProjection: "EPSG:3857" }).getCoordinates();
    const outlines = (areas, options) => {
      // Decoded when first drawn. Each island is a feature, so that those out of sight cost nothing.
      const source = new ol.source.Vector({
        loader: async () => areas.flat().map((rings) => new ol.Feature(new ol.geom.Polygon(rings.map(ring)))),
      });
      return new ol.layer.VectorImage({ source, ...options });
    };
    const places = names.map(([name, level, population, point], order) =>
      Chart.feature(point, { name, level, population, order }),
    );
    return [
      outlines(countries, { style: { "fill-color": "#fbfaf7", "stroke-color": "#b6b9ba", "stroke-width": 0.6 } }),
      outlines(regions, { minZoom: 4.5, style: { "stroke-color": "#96969630", "stroke-width": 0.7 } }),
      new ol.layer.Vector({
        source: new ol.source.Vector({ features: places }),
        minZoom: 3,
        declutter: true,
        renderOrder: (a, b) => a.get("order") - b.get("order"),
        style: Chart.placeName,
      }),
    ];
  }

  // The closer the view, the smaller the places that are named.
  static placeName(place, metresPerPixel) {
    const country = place.get("level") === "country";
    if (place.get("population") < metresPerPixel ** 2 * (country ? 0.06 : 0.1)) return null;
    const text = new ol.style.Text({
      text: country ? place.get("name").toUpperCase() : place.get("name"),
      font: `${country ? 10 : 11}px system-ui, sans-serif`,
      fill: new ol.style.Fill({ color: country ? "#8c8a85" : "#707278" }),
      padding: [6, 6, 6, 6],
      ...(country ? {} : { textAlign: "left", offsetX: 5 }),
    });
    const image = country ? null : new ol.style.Circle({ radius: 1.8, fill: new ol.style.Fill({ color: "#8a8c90" }) });
    return new ol.style.Style({ text, image });
  }

  static feature(point, properties) {
    return new ol.Feature({ geometry: new ol.geom.Point(ol.proj.fromLonLat(point)), ...properties });
  }

  // The longitude of `point` on the copy of the world that is nearest to `anchor`.
  static beside([lon, lat], anchor) {
    return [lon - 360 * Math.round((lon - anchor[0]) / 360), lat];
  }

  // Circles shrink on a crowded map, and grow back as the view closes in.
  radius(event) {
    const room = Math.min(1, this.room * 1.3 ** Math.max(0, this.map.getView().getZoom() - 2));
    return Math.round(2 * room * (2 + 14 * Math.sqrt(Math.min(event.score / this.topScore, 1.5)))) / 2;
  }

  circle(event) {
    const radius = this.radius(event);
    const colour = event.continues ? Chart.CONTINUING : Chart.NEW;
    const key = `${radius} ${colour}`;
    if (!this.circles.has(key)) {
      const image = new ol.style.Circle({
        radius,
        fill: new ol.style.Fill({ color: `rgba(${colour}, 0.8)` }),
        stroke: new ol.style.Stroke({ color: "white", width: 1 }),
      });
      this.circles.set(key, new ol.style.Style({ image }));
    }
    return this.circles.get(key);
  }

  // A label stands to the right of its circle, unless the map's edge would cut it there.
  label(feature, zIndex) {
    const event = feature.get("event");
    const [width] = this.map.getSize();
    const view = this.map.getView();
    const centre = ol.proj.toLonLat(view.getCenter());
    const east = Chart.beside(event.point, centre)[0] - centre[0];
    const room = width / 2 - (east / 360) * 256 * 2 ** view.getZoom();
    if (room < 0 || room > width) return null;
    const offset = this.radius(event) + (zIndex ? 6 : 3);
    const side = room < offset + 8 * event.place.length ? -1 : 1;
    return Chart.caption(event.place, side * offset, "bold 12px", "38, 38, 44", zIndex);
  }

  static caption(text, offsetX, font, colour, zIndex) {
    return new ol.style.Style({
      zIndex,
      text: new ol.style.Text({
        text,
        offsetX,
        textAlign: offsetX < 0 ? "right" : "left",
        font: `${font} system-ui, sans-serif`,
        padding: offsetX < 0 ? [3, 14, 3, 5] : [3, 5, 3, 14],
        fill: new ol.style.Fill({ color: `rgb(${colour})` }),
        stroke: new ol.style.Stroke({ color: "#ffffffdd", width: 3 }),
      }),
    });
  }

  eventAt(pixel) {
    const options = { hitTolerance: 3, layerFilter: (layer) => layer === this.markers };
    return this.map.forEachFeatureAtPixel(pixel, (marker) => marker.get("event"), options);
  }

  // Events come best first. Those at one place would hide each other, so the best stands for them all.
  show(events) {
    const best = new Map();
    for (const event of events) if (!best.has(event.site)) best.set(event.site, event);
    this.room = Math.max(0.4, (20 / best.size) ** 0.3);
    const features = [...best.values()].map((event, order) => Chart.feature(event.point, { event, order }));
    this.markers.setSource(new ol.source.Vector({ features }));
    this.labels.setSource(new ol.source.Vector({ features: features.slice(0, Chart.MOST_LABELS) }));
  }

  // Ring an event, and draw its story's path and the lines from its secondary places.
  highlight(event, story) {
    const source = new ol.source.Vector();
    this.chosen.setSource(source);
    if (!event) return;
    const add = (feature, style) => {
      feature.setStyle(style);
      source.addFeature(feature);
    };
    const pen = (colour, width) => new ol.style.Stroke({ color: `rgb(${colour})`, width });
    const ring = (radius, stroke, fill) =>
      new ol.style.Style({ image: new ol.style.Circle({ radius, stroke, fill, declutterMode: "none" }) });
    const join = (from, to, colour) => {
      add(new ol.Feature(Chart.arc(from, to)), new ol.style.Style({ stroke: pen(colour, 1.5) }));
      add(Chart.feature(from), ring(3, pen(colour, 1.5), new ol.style.Fill({ color: "white" })));
    };
    // The best event of each earlier window, since a story comes in order of window and rank.
    const path = [...story.filter((step, i) => step.start < event.start && step.start !== story[i - 1]?.start), event];
    path.slice(1).forEach((step, i) => step.site !== path[i].site && join(path[i].point, step.point, Chart.CONTINUING));
    for (const origin of event.origins ?? []) {
      join(origin.point, event.point, Chart.FLOW);
      add(Chart.feature(origin.point), Chart.caption(origin.place, 7, "11px", Chart.FLOW));
    }
    add(Chart.feature(event.point), () => ring(this.radius(event) + 2.5, pen("38, 38, 44", 2)));
    // Where names collide, the event's own wins, then those of its secondary places.
    add(Chart.feature(event.point, { event }), (feature) => this.label(feature, 1));
  }

  static arc(from, to) {
    const [[x0, y0], [x1, y1]] = [Chart.beside(from, to), to].map((point) => ol.proj.fromLonLat(point));
    const points = Array.from({ length: 33 }, (_, step) => {
      const t = step / 32;
      const bow = 0.4 * t * (1 - t) * Math.sign(x1 - x0);
      return [x0 + t * (x1 - x0) - bow * (y1 - y0), y0 + t * (y1 - y0) + bow * (x1 - x0)];
    });
    return new ol.geom.LineString(points);
  }

  // Fit the view to some points. If they lie close together across the antimeridian, it stays on them.
  frame(points, maxZoom, duration = 0) {
    const box = (all) => ol.extent.boundingExtent(all.map((point) => ol.proj.fromLonLat(point)));
    const [plain, pacific] = [box(points), box(points.map((point) => Chart.beside(point, [180])))];
    const extent = ol.extent.getWidth(pacific) < 0.7 * ol.extent.getWidth(plain) ? pacific : plain;
    this.map.getView().fit(extent, { padding: [50, 100, 60, 40], maxZoom, duration });
  }

  // Bring an event into sight with the places that it is tied to, without losing a wider view needlessly.
  reveal(event) {
    const view = this.map.getView();
    const points = [event, ...(event.origins ?? [])].map(({ point }) => point);
    const sight = view.calculateExtent();
    if (!points.every((point) => ol.extent.containsCoordinate(sight, ol.proj.fromLonLat(point)))) {
      this.frame(points, view.getZoom(), 300);
    }
  }
}
