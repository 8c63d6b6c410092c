"""Chooses each of the method's thresholds in turn, from a few values, by the reference scorer."""

from dataclasses import replace
from statistics import fmean

from burstmap.detection.stories import method
from training.stories.scores import events_of, scored, unplaced_events
from training.stories.weights import NEWS

CLUSTERING = {
    "same_words": [0.1, 0.13, 0.17],
    "same_meaning": [0.17, 0.2, 0.24],
    "meaning_share": [0.45, 0.57, 0.7],
    "likeness_lost_in_a_day": [0.05, 0.11],
    "other_country": [0.3, 0.6],
    "other_region": [0.2, 0.4],
    "other_type": [0.3, 0.6],
}
CHOOSING = {
    "same_happening": [0, 0.7],
    "least_evidence": [-2.5, -2, -1.5],
    "least_real": [0.35, 0.45, 0.55],
    "many_reports": [25, 50],
    "crowded_real": [2, 3],
}
PLACING = {"least_named": [0.15, 0.3, 0.5], "least_site": [0.1, 0.2, 0.35], "least_seat": [0.4, 0.6, 0.8]}
LONE = {"least_incident": [0.4, 0.5, 0.65]}
GAIN = 0.002  # a smaller one is chance, and the value stays


def _searched(fitted, values, worth):
    best = worth(fitted)
    for name, options in values.items():
        for value in [value for value in options if value != getattr(fitted, name)]:
            tried = worth(replace(fitted, **{name: value}))
            print(f"{name} = {value}: {tried:.4f} against {best:.4f}", flush=True)
            if tried > best + GAIN:
                fitted, best = replace(fitted, **{name: value}), tried
    return fitted


def finished(grouped, fitted):
    return [method.without_chatter(method.joined(found, fitted), fitted) for found in grouped]


def grouping(material, windows, grouped, fitted):
    """The mean of the measures of the two labelled tweet streams, less a little for each event in chatter."""
    events = {
        s: [unplaced_events(f, fitted) for f in finished(grouped[s], fitted)]
        for s in ("ukraine", "events2012", "sample")
    }
    hard, easy = (
        scored(material.data, "happenings", s, windows[s], events[s]) for s in ("ukraine", "events2012")
    )
    measures = [
        2 * hard["found"],
        2 * hard["ari"],
        hard["pure"],
        hard["real"] / 2,
        easy["found"],
        easy["pure"],
        easy["ari"],
    ]
    return fmean(measures) - sum(map(len, events["sample"])) / 2000


def clustering(material, windows, fitted):
    def worth(tried):
        grouped = {
            s: [method.regrouped(w.corpus, material.read, tried, lone_reports=False) for w in windows[s]]
            for s in ("ukraine", "events2012", "sample")
        }
        return grouping(material, windows, grouped, tried)

    return _searched(fitted, CLUSTERING, worth)


def choosing(material, windows, grouped, fitted):
    return _searched(fitted, CHOOSING, lambda tried: grouping(material, windows, grouped, tried))


def placing(material, windows, grouped, fitted):
    found = {stream: finished(grouped[stream], fitted) for stream in ("ukraine", NEWS)}

    def scores(measure, stream, tried, voices):
        events = [
            events_of(material, w, f, tried, voices)
            for w, f in zip(windows[stream], found[stream], strict=True)
        ]
        return scored(material.data, measure, stream, windows[stream], events)

    def placed(tried):
        tweets, news = scores("happenings", "ukraine", tried, 2), scores("incidents", NEWS, tried, 1)
        return fmean(
            [tweets["place_right"], -2 * tweets["place_wrong"], news["country_right"], news["site_right"]]
        )

    def lone(tried):
        news = scores("incidents", NEWS, tried, 1)
        return news["found"] - 3 * news["lone_posts"]

    return _searched(_searched(fitted, PLACING, placed), LONE, lone)
