// The base map: outlines, and the names of countries and large towns.

function pointFeature(xy, properties) {
  return new ol.Feature({ geometry: new ol.geom.Point(xy), ...properties });
}

class Land {
  constructor({ areas, names }) {
    this.encoded = new Map(areas.map(([id, , polygons]) => [id, polygons]));
    this.decoded = new Map();
    this.labelled = new Set();
    const outlines = (wanted, options) => {
      // Decoded when first drawn. Each island is a feature, so that those out of sight cost nothing.
      const loader = async () =>
        areas
          .filter(([, level]) => level === wanted)
          .flatMap(([id]) => this.polygons(id).map((each) => new ol.Feature(each)));
      return new ol.layer.VectorImage({ source: new ol.source.Vector({ loader }), ...options });
    };
    this.outlines = [
      outlines("country", {
        style: { "fill-color": "#fbfaf7", "stroke-color": "#b6b9ba", "stroke-width": 0.6 },
      }),
      outlines("region", { minZoom: 4.5, style: { "stroke-color": "#96969630", "stroke-width": 0.7 } }),
    ];
    const features = names.map(([place, name, level, population, point], order) =>
      pointFeature(ol.proj.fromLonLat(point), { place, name, level, population, order }),
    );
    this.names = new ol.layer.Vector({
      source: new ol.source.Vector({ features }),
      minZoom: 3,
      declutter: true,
      renderOrder: (a, b) => a.get("order") - b.get("order"),
      style: (feature, resolution) => this.name(feature.getProperties(), resolution),
    });
  }

  // A place's polygons, the largest first. Most have none.
  polygons(id) {
    if (!this.decoded.has(id)) {
      const polyline = new ol.format.Polyline({ factor: 1e3 });
      const ring = (encoded) =>
        polyline.readGeometry(encoded, { featureProjection: "EPSG:3857" }).getCoordinates();
      this.decoded.set(
        id,
        (this.encoded.get(id) ?? []).map((rings) => new ol.geom.Polygon(rings.map(ring))),
      );
    }
    return this.decoded.get(id);
  }

  // About how many metres its mainland is across, or 0.
  breadth(place) {
    return (place.breadth ??= Math.sqrt(this.polygons(place.id)[0]?.getArea() ?? 0));
  }

  // These places have the labels of events instead.
  leaveUnnamed(places) {
    this.labelled = new Set(places.map(({ id }) => id));
    this.names.changed();
  }

  // The closer the view, the smaller the places that are named.
  name({ place, name, level, population }, metresPerPixel) {
    const country = level === "country";
    if (population < metresPerPixel ** 2 * (country ? 0.06 : 0.1) || this.labelled.has(place)) return null;
    const text = new ol.style.Text({
      text: country ? name.toUpperCase() : name,
      font: `${country ? 10 : 11}px system-ui, sans-serif`,
      fill: new ol.style.Fill({ color: country ? "#8c8a85" : "#707278" }),
      padding: [6, 6, 6, 6],
      ...(country ? {} : { textAlign: "left", offsetX: 5 }),
    });
    const image = country
      ? null
      : new ol.style.Circle({ radius: 1.8, fill: new ol.style.Fill({ color: "#8a8c90" }) });
    return new ol.style.Style({ text, image });
  }
}
