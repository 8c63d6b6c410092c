import pytest

from burstmap.ingest.readers import ReadOptions, read_arriving


@pytest.mark.parametrize(
    "blocks",
    [
        [b'\n{"id": 1, "date": "2024-02-13", "te', b'xt": "a\\nb"}\r\n'],
        [b'of a record"}\n', b'{"id": 1, "date": "2024-02-13", "text": "a\\nb"}\n'],
        [b"Title\n", b"id;date;text\n", b'1;2024-02-13;"a\n', b'b"\n'],
    ],
)
def test_a_record_is_given_without_waiting_for_the_next(blocks):
    def arriving():
        yield from blocks
        pytest.fail("it waited for more")

    post = next(
        post for records in read_arriving("feed", arriving(), ReadOptions()) for post in records.posts
    )
    assert (post.post_id, post.text) == ("1", "a\nb")


def test_lines_that_arrive_together_are_parsed_together():
    block = b'{"date": "2024-02-13", "text": "a"}\n' * 100
    assert [len(part.posts) for part in read_arriving("feed", iter([block]), ReadOptions())] == [1, 99]
