"""A period's facts as the sentences of a briefing. They are plain text, which each format escapes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from burstmap.outputs.briefing.gathering import Facts, Period
from burstmap.outputs.wording import counted, excerpt, link, toll

IN_FULL = 12  # stories of a section, besides those with a toll or a review


class Source(NamedTuple):
    names: list[str]  # its author and its host
    time: str
    url: str | None


@dataclass(frozen=True)
class Entry:
    number: int
    facts: Facts
    kind: str
    place: str
    toll: str
    synopsis: str
    details: str
    changes: str
    quotes: list[tuple[str, str]]  # what each is, and its text
    sources: list[Source]


class Section(NamedTuple):
    title: str
    full: list[Entry]
    short: list[Entry]


@dataclass(frozen=True)
class Report:
    period: str
    scope: str
    summary: str
    sections: list[Section]
    caveat: str


def phrase(period: Period) -> Report:
    sections, numbers = [], iter(range(1, len(period.stories) + 1))
    for title, is_new in ("New stories", True), ("Continuing stories", False):
        full: list[Facts] = []
        short: list[Facts] = []
        for standing, facts in enumerate(f for f in period.stories if f["is_new"] == is_new):
            notable = facts["killed"] or facts["injured"] or facts["confirmed"] or facts["notes"]
            (full if standing < IN_FULL or notable else short).append(facts)
        if full:
            entries = (
                [_entry(next(numbers), facts, period.zone) for facts in part] for part in (full, short)
            )
            sections.append(Section(title, *entries))
    filters = f" Stories: {', '.join(period.filters)}." if period.filters else ""
    return Report(
        _span(period),
        excerpt(f"Stream {period.stream}. Times are in {period.zone.key}.{filters}", 1000),
        " ".join(_summary(period, [entry for section in sections for entry in section.full])),
        sections,
        "Made by Burstmap from the posts that it collected. Quotations are their authors' words. Tolls are "
        "as reported there, and are not verified unless a reviewer gave them.",
    )


def _span(period: Period) -> str:
    since, until = period.since.astimezone(period.zone), period.until.astimezone(period.zone)
    if since.time() == until.time() == time.min and since < until:
        days = dict.fromkeys(f"{day.day} {day:%B %Y}" for day in (since, until - timedelta(days=1)))
        return " to ".join(days)
    return f"{_time(since, period.zone)} to {_time(until, period.zone)}"


def _time(instant: datetime | str, zone: ZoneInfo, spelling: str = "%b %Y, %H:%M") -> str:
    local = (datetime.fromisoformat(instant) if isinstance(instant, str) else instant).astimezone(zone)
    return f"{local.day} {local:{spelling}}"


def _summary(period: Period, entries: list[Entry]) -> Iterator[str]:
    stories, posts = period.stories, counted(period.posts, "post")
    if stories:
        new = sum(facts["is_new"] for facts in stories)
        yield f"{counted(new, 'new story', 'new stories')} and {len(stories) - new:,} continuing."
        kinds = Counter(facts["type"] or "other" for facts in stories)
        yield f"By type: {', '.join(f'{kind} {count:,}' for kind, count in kinds.most_common())}."
        if deadly := [entry for entry in entries if entry.facts["killed"]]:
            worst = max(deadly, key=lambda entry: entry.facts["killed"])
            yield f"The highest toll is that of number {worst.number}: {worst.toll}."
    else:
        yield f"No story{' that passes the filters' * bool(period.filters)} was found in this period."
    if period.left_out:
        yield f"These are the strongest of {len(stories) + period.left_out:,}."
    yield f"The stream has {posts} in the period."
    if period.provisional:
        yield "Posts are still arriving, so the latest stories may change."
    elif period.pending:
        yield "Some of them have not been searched for events yet."


def _entry(number: int, facts: Facts, zone: ZoneInfo) -> Entry:
    synopsis = excerpt(facts["synopsis"], 500)
    quotes = [("How it began", excerpt(facts["opening"], 240))]
    quotes += [("Toll from", excerpt(post["text"], 240)) for post in facts["sources"] if post["gives_toll"]]
    quotes = [(label, text) for label, text in quotes if not synopsis.startswith(text.removesuffix("…"))]
    return Entry(
        number,
        facts,
        (facts["type"] or "story").capitalize(),
        excerpt(facts["place"], 200),
        _toll(facts),
        synopsis,
        " ".join(_details(facts, zone)),
        "" if facts["is_new"] else " ".join(_changes(facts)),
        quotes + [("Reviewer's note", excerpt(note, 1000)) for note in facts["notes"]],
        [source for post in facts["sources"] if (source := _source(post, zone))],
    )


def _toll(facts: Facts) -> str:
    corrected = toll(facts["killed"], None) if facts["toll_is_reviewers"] else ""
    reported = toll(None if corrected else facts["killed"], facts["injured"])
    parts = corrected and f"{corrected} (as corrected by a reviewer)", reported and f"{reported} (reported)"
    return ", ".join(filter(None, parts))


def _details(facts: Facts, zone: ZoneInfo) -> Iterator[str]:
    yield f"First reported {_time(facts['first_seen'], zone)}."
    if facts["is_new"]:
        yield f"{counted(facts['posts'], 'post')}."
    if facts["place_level"] in (None, "country"):
        yield "Only the country is known." if facts["place_level"] else "No place is known."
    if facts["confirmed"]:
        yield "Confirmed by a reviewer."
    latest = toll(facts["killed_now"], facts["injured_now"])
    if latest and latest != toll(facts["killed"], facts["injured"]):
        yield f"Reported after this period: {latest}."
    yield f"Story id {facts['story_id']}."


def _changes(facts: Facts) -> Iterator[str]:
    for word in "killed", "injured":
        before, now = facts[f"{word}_before"], facts[word]
        if now is not None and before is None:
            yield f"First figure: {now:,} {word}."
        elif now is not None and now != before:
            yield f"{word.capitalize()} {'up' if now > before else 'down'} from {before:,} to {now:,}."
    if facts["new_places"]:
        yield f"Now also reported in {excerpt(', '.join(facts['new_places']), 300)}."
    yield f"{counted(facts['posts'], 'new post')}, after {facts['posts_before']:,} earlier."


def _source(post: Facts, zone: ZoneInfo) -> Source | None:
    url = link(post["url"])
    # An author may call itself anything, so the host is always shown.
    host = url and url.split("/")[2].rpartition("@")[2].removeprefix("www.")
    names = [excerpt(name, 100) for name in (post["author"], host) if name]
    return Source(names, _time(post["time"], zone, "%b, %H:%M"), url) if names else None
