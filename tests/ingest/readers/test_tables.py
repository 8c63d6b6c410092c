import csv
import io
from datetime import UTC, datetime

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from burstmap.errors import BurstmapError
from burstmap.ingest.post import Post
from burstmap.ingest.readers import NoPostsError, ReadOptions, limits

WHEN = datetime(2024, 2, 13, 10, 30, tzinfo=UTC)
HEADER = ["id", "created_at", "text", "author"]
TEXTS = ['Café "Le Pont", Lyon', "Two; lines\nof text"]
ROWS = [[str(number), "2024-02-13 10:30", text, "ann"] for number, text in enumerate(TEXTS, 1)]
POSTS = [Post("plain", str(number), WHEN, text, "ann") for number, text in enumerate(TEXTS, 1)]


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **({"lineterminator": "\n"} | dialect)).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def parquet(table):
    pyarrow.parquet.write_table(table, saved := io.BytesIO())
    return saved.getvalue()


CLEAN = written([HEADER, *ROWS])
SAVED = {
    "clean": CLEAN,
    "semicolons": "sep=;\n" + written([HEADER, *ROWS], delimiter=";"),
    "tabs in UTF-16": written([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "title": 'Export of 12" posts, by date\n\nDate:,2024-03-01\n' + CLEAN,
    "header spelling": written([[" ID", "Created\nAt ", "TEXT", "Author"], *ROWS]),
    "empty rows": written([HEADER, [], ROWS[0], [" "], ROWS[1], [""] * 4]),
    "spaces": written([HEADER, *ROWS], quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "reversed, with more": written([[*row[::-1], "x"] for row in [HEADER, *ROWS]]),
    "joined": written([HEADER, ROWS[0]]) + "\ufeff" + written([HEADER, ROWS[1]]),
    "date and time": written(
        [["id", "Date", "Time", "body", "user"], *([n, "13/02/2024", "10:30", t, a] for n, _, t, a in ROWS)]
    ),
    "date and timestamp": written(
        [[*HEADER, "timestamp"], *([n, "2024-02-13", t, a, 1707820200] for n, _, t, a in ROWS)]
    ),
    "workbook": workbook(
        [["Notes"]],
        [["Title"], [], HEADER, [1, WHEN.replace(tzinfo=None), TEXTS[0], "ann"]],
        [HEADER, [2.0, "2024-02-13 10:30", TEXTS[1].replace("\n", "_x000D_\n"), "ann"]],
    ),
    "parquet": parquet(
        pyarrow.table({
            "id": [1, 2],
            "created_at": pyarrow.array([1707820200000000001] * 2, pyarrow.timestamp("ns", "Asia/Tokyo")),
            "text": TEXTS,
            "author": [{"username": "ann"}] * 2,
        })
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", SAVED)
def test_a_table_gives_the_same_posts_however_it_was_saved(load, name):
    records = load(SAVED[name])
    assert (records.posts, records.rejects) == (POSTS, [])


@given(
    st.lists(st.text('a,;\t|" \né\u2028', max_size=8).filter(str.strip), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_any_text_is_read_back(load, texts, separator, quoting):
    rows = [[number, "2024-02-13", text, "ann"] for number, text in enumerate(texts)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "CHUNK_RECORDS", 2)
        records = load(written([HEADER, *rows], delimiter=separator, quoting=quoting))
    assert ([post.text for post in records.posts], records.rejects) == (texts, [])


def test_another_encoding_is_named_not_guessed(load):
    content = written([HEADER, *ROWS, ROWS[0]]).encode("cp1252")
    with pytest.raises(BurstmapError, match=r"--encoding.*line 2"):
        load(content)
    assert load(content, encoding="cp1252").posts == [*POSTS, POSTS[0]]
    with pytest.raises(BurstmapError, match="not utf-16"):
        load(content, encoding="utf-16")


@pytest.mark.parametrize("bad", [[0], [2500], [4999], [3, 70, 900]])
def test_a_stray_byte_costs_its_row(load, bad):
    rows = (b"%d,2024-02-13,words%s\n" % (n, b"\xff" * (n in bad)) for n in range(5000))
    records = load(b"id,date,text\n" + b"".join(rows))
    assert len(records.posts) == 5000 - len(bad)
    assert [reject.line - 2 for reject in records.rejects if "--encoding" in reject.reason] == bad


def test_nul_and_half_emoji_load(load):
    content = "date,text\n2024-02-13,a\0b \ud83d\n".encode(errors="surrogatepass")
    assert load(content).posts[0].text == "ab \ufffd"


def test_each_bad_row_is_one_reject_with_its_line(load):
    records = load(
        b"id,created_at,text,author\n"
        + b'1,2024-02-13,"never closed,ann\n'
        + "2,2024-02-13,café,ann\n".encode()
        + b'3,2024-02-13,"two\nlines",ann\n'
        + b"4,2024-02-13,one, comma too many,ann\n"
        + b'5,2024-02-13,"Run" he said,ann\n'
        + b"6,2024-02-13,caf\xe9,ann\n"
        + b"Total,,,\n"
        + b"7,2024-02-13,half a li"
    )
    assert [post.text for post in records.posts] == ["café", "two\nlines", '"Run" he said']
    assert [reject.line for reject in records.rejects] == [2, 6, 8, 9, 10]


def test_a_row_past_the_limit_is_a_reject(load):
    records = load(written([HEADER, ROWS[0], ["9", "2024-02-13", "x" * limits.RECORD_BYTES, ""], ROWS[1]]))
    assert records.posts == POSTS
    assert [(reject.line, reject.reason) for reject in records.rejects] == [(3, limits.TOO_LARGE)]


def test_ids_that_a_spreadsheet_ended_in_zeros_merge_nothing(load):
    rounded = load(written([HEADER, *(["1231600000000120000", "2024-02-13", text, ""] for text in "abc")]))
    assert len({post.post_id for post in rounded.posts}) == rounded.derived_ids == 3
    by_chance = [[str(1231600000000120000 + number), "2024-02-13", "a", ""] for number in range(3)]
    assert load(written([HEADER, *by_chance])).derived_ids == 0


@pytest.mark.parametrize("shown", ["1,231,600,000,000,004,321", "1231600000000004321.0"])
def test_an_id_shown_as_a_number_with_all_its_digits_is_exact(load, shown):
    assert load(written([HEADER, [shown, "2024-02-13", "a", ""]])).posts[0].post_id == "1231600000000004321"


def test_a_rounded_id_is_restored_from_the_tweets_link(load):
    link = "https://x.com/ann/status/1231600000000004321"
    records = load(workbook([["tweet_id", "date", "text", "url"], [1.2316e18, "2024-02-13", "a", link]]))
    assert (records.posts[0].post_id, records.derived_ids) == ("1231600000000004321", 0)


@pytest.mark.parametrize(("lon", "lat"), [("-3,25", "12,5"), ("−3.25", " 12.5"), ("(3.25)", "1.25e1")])
def test_numbers_as_spreadsheets_show_them(load, lon, lat):
    [post] = load(f"date;text;lon;lat\n2024-02-13;a;{lon};{lat}\n").posts
    assert (post.lon, post.lat) == (-3.25, 12.5)


@pytest.mark.parametrize("save", [written, workbook])
def test_unknown_columns_are_shown_and_can_be_mapped(load, save):
    content = save([["My export"], ["id", "quand", "quoi", "author"], *ROWS])
    with pytest.raises(NoPostsError, match=r"'id', 'quand', 'quoi', 'author'.*--map text=quoi"):
        load(content)
    with pytest.raises(NoPostsError, match="no column 'qoui'"):
        load(content, columns={"created_at": "quand", "text": "qoui"})
    assert load(content, columns={"created_at": "Quand", "text": "quoi"}).posts == POSTS


def test_a_table_of_posts_without_a_good_row_is_not_merely_passed_over(load):
    with pytest.raises(BurstmapError, match="line 2: cannot read the time 'soon'") as error:
        load("id,date,text\n1,soon,words\n")
    assert not isinstance(error.value, NoPostsError)


@pytest.mark.parametrize("name", ["workbook", "parquet"])
def test_a_file_that_is_cut_off_says_so(load, name):
    with pytest.raises(BurstmapError, match="ends early"):
        load(SAVED[name][:-100])


@pytest.mark.parametrize(
    "option",
    [{"columns": {"body": "x"}}, {"timezone": "Mars/Base"}, {"timezone": "../x"}, {"encoding": "base64"}],
)
def test_bad_options(option):
    with pytest.raises(BurstmapError):
        ReadOptions(**option)
