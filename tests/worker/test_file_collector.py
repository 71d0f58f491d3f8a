import json

import pytest

from tests.fixtures.jobs import RUDE, csv_bytes, texts
from tirai_worker.collectors.base import Skip
from tirai_worker.collectors.files import PAGE_SIZE, FileCollector


def test_it_resumes_after_any_page():
    collector = FileCollector(csv_bytes(texts(PAGE_SIZE + 5)), "komentar.csv")
    first, last = collector.pages({})
    assert [c.text for c in first.comments + last.comments] == texts(PAGE_SIZE + 5)
    assert (first.done, last.done, last.comments[-1].id) == (False, True, str(PAGE_SIZE + 5))
    assert list(collector.pages(first.cursor)) == [last]


def test_long_comments_make_short_pages():
    pages = FileCollector(csv_bytes(["kata " * 20_000] * 50), "komentar.csv").pages({})
    assert [len(page.comments) for page in pages] == [21, 21, 8]


def test_the_downloaders_files_keep_ids_authors_and_threads():
    reply = {
        "id": "Ug1.a",
        "parent": "Ug1",
        "text": RUDE,
        "author": "@budi",
        "timestamp": 1767355200,
    }
    yt_dlp = json.dumps({"id": "abcdefghijk", "extractor": "youtube", "comments": [reply]})
    other = json.dumps(
        {"cid": "Ug1.a", "text": RUDE, "author": "@budi", "time_parsed": 1767355200.0}
    )
    for content, name in ((yt_dlp, "a.info.json"), (other, "a.json")):
        [page] = FileCollector(content.encode(), name).pages({})
        [comment] = page.comments
        assert (comment.id, comment.text, comment.author_name) == ("Ug1.a", RUDE, "@budi")
        assert (comment.published_at.day, comment.platform) == (2, "file")


def test_rows_before_a_broken_one_are_kept():
    pages = FileCollector(b'{"text": "a"}\n' * 3000 + b'{"text": \n', "a.jsonl").pages({})
    read = []
    with pytest.raises(Skip, match="not valid JSON"):
        for page in pages:
            read += page.comments
    assert len(read) == 3000
