"""Every number of the grouping that is a choice. The fitted ones are in scorer.json."""

# What is read
LEAST_INCIDENT = 0.1  # the prefilter's p_incident from which a post may tell of harm, and is always read
FEWEST_READ, MOST_READ = 500, 15_000  # other texts of a window: any, and those that have a bursty term
BURSTY_VOICES, BURSTY_RATIO = 4, 1.5  # a bursty term has so many voices, and so many times those expected
BUSY_WIRE = 800  # posts in a window of news. Above that, the next line holds instead
WIRE_INCIDENT, WIRE_READ, WIRE_DEVIATIONS = 0.2, 150, 4  # and a bursty term lies so far above the expected

# What is grouped again while a followed window fills
LARGE_WINDOW = 8000  # posts that are read. Up to here, all of them
LATEST_POSTS = 1500  # and beyond: the latest, the new, and for each new one
NEIGHBOURS, TOUCHING = 3, 0.5  # so many earlier ones, if their meanings have this cosine

# How alike two texts are
MEANING_SHARE = 0.55  # of their likeness. The rest is that of their terms
ARTICLE_MEANING = 0.7  # the factor of an article's vector
TRANSLATED = 0.5  # times the square of their meanings' cosine: the terms that two languages would share
PRIOR_VOICES = 100  # added to a stream's, so that no term is common in a stream of ten posts
PRIOR_EXPECTED = 3  # added to a term's expected voices
PRIOR_TEXTS = 50  # with so many usual texts, half of their mean is taken for the stream's own subject
STRETCHES, PRIOR_PAIRS = 8, 1.5  # a term is sudden if its texts bunch in few of so many parts of the window
FADING, FADING_HOURS = 0.12, 12  # the share of their likeness that texts lose over so many hours
OTHER_SITE, OTHER_DAY, OTHER_FAMILY = 0.6, 0.25, 0.3  # what two reports of incidents lose by disagreeing
OTHER_NEWS = 0.2  # what a report of deaths and one of harmless news lose
OTHER_TOLL, TOLL_RATIO = 0.25, 1.5  # and two whose tolls differ by this factor
SAME_INCIDENT = 0.15  # what they gain by one town and one family of types
REGION_KM = 150  # added to a type's reach where a site is a whole region
PLACED_SHARE = 0.3  # of a branch's texts, those that must name a town for their dissent to count in full
COMPARED_CLAIMS = 100  # the commonest of a branch, for its dissent

# The tree
LEAST_LIKENESS = 0.04  # the mean likeness under which two branches never join
BLOCK = 8000  # texts or branches that are compared at once
GROWTH = 1.25  # a branch is weighed again once it has grown by this factor

# Which branches are events
LONE_REPORT = 0.6  # the quality of an incident's report that stays alone
UNGROUPED = 0.1  # that of any other text that stays alone
LOOSE = 0.5  # two halves are loosely joined if their likeness is under this share of that within the branch
RECALL_WEIGHT = 1.5  # beside the precision's 1, in a branch's quality
LEAST_PRECISION = 0.2  # under this, a branch is a topic
LEAST_QUALITY = 0.2
STRAY_SHARE, FEWEST_FOR_STRAYS = 0.75, 4  # a deadly report leaves if this share of so many lie elsewhere
COMMENTING = 8  # the voices that it takes without two that report
PLAIN, PLAIN_QUALITY = 0.5, 0.4  # reports that are so alike have at least this quality
PLAIN_HARMLESS = 0.52  # in the place of PLAIN, since the student's vectors make texts a little more alike
AGREED = 0.4  # reports that are so alike stay together, if they agree on their town and type:
AGREED_SHARE, AGREED_DISSENT = 0.7, 0.05  # this share names a town, with at most this dissent
PARTED_DISSENT = 0.4  # from this one on, such reports are no one event
REPORTING_SHARE = 0.05  # of the voices that comment, those that must report for it to have facts
LEADING_SHARE = 0.25  # of the voices on an incident, the reports that make its event no mere aftermath
SEQUEL_SAY = 0.25  # that of an update or of aftermath in the vote on a type, where a report has 1
EARLY_VOICES = 15  # after so many have given no toll, one voice alone sets none
DATED_SHARE = 0.1  # of the reports that name no day, those that must name one
PASSAGE = 4  # terms in a row. Texts that share so many may be copies
NEAR_COPY = 0.7  # the share of the shorter text's pairs of adjacent terms that its copy has too
TEMPLATE, TEMPLATE_POSTS = 0.5, 15  # the same, for a passage that so many posts have
FRAMED_POSTS = 4  # or for so many later texts that begin and end like it

# Places
GEOTAG_MAIN = 0.6  # people are often, not always, where what they post about is
SECONDARY = 0.1  # the vote of a place that is surely not main: it decides only if no other does
LEAST_NAMED = 0.3  # votes, per root of the voices, under which an event has no place
USUAL_PLACE, FEWEST_FOR_USUAL = (
    0.25,
    20,
)  # a place is the stream's own if this share of so many voices name it
USUAL_TOWN = 0.25  # the part of its vote that such a town keeps
VOTERS = 400  # of an event's posts
SECONDARY_PLACES = 6

# Words
SIGNATURE_TERMS = 96  # that linking compares
FRINGE = 0.75  # of the median report's likeness to its event
LATEST_FIGURES = 3  # of the dead. The synopsis should give their median
FULL_REPORT = 14  # terms. A longer post is no better a synopsis
