"""Rows as comments. The records have the keys that each tool's source code writes."""

import csv
import io
import json
from datetime import UTC, datetime

import pytest

from tirai.files import FileError, read_comments

NOON = datetime(2025, 3, 1, 12, tzinfo=UTC)
EXPECTED = [
    ("UgA", None, "mantap bang", "@sari", "UCsari", NOON, "youtube"),
    ("UgA.9x", "UgA", "dasar\ngoblok", "@budi", "UCbudi", NOON, "youtube"),
]


def facts(data, name):
    return [
        (c.id, c.parent_id, c.text, c.author, c.author_id, c.published, c.platform)
        for c in read_comments(data.encode(), name)
    ]


def yt_dlp_video(video_id):
    return {
        "id": video_id,
        "title": "Resep rendang",
        "formats": [{"format_id": "18"}],
        "description": "Bukan komentar",
        "webpage_url": f"https://www.youtube.com/watch?v={video_id}",
        "comments": [
            {
                "id": id,
                "parent": parent or "root",
                "text": text,
                "author_id": author_id,
                "author": author,
                "_time_text": "1 year ago",
                "timestamp": int(NOON.timestamp()),
            }
            for id, parent, text, author, author_id, *_ in EXPECTED
        ],
        "extractor": "youtube",
    }


def test_yt_dlp_info_json():
    data = json.dumps(yt_dlp_video("abc"))
    assert facts(data, "Resep [abc].info.json") == EXPECTED


@pytest.mark.parametrize("playlist", [False, True])
def test_yt_dlp_dumps_of_several_videos(playlist):
    videos = [yt_dlp_video("abc"), yt_dlp_video("def")]
    whole = {"id": "PL1", "entries": [*videos, None], "extractor": "youtube:tab"}
    data = json.dumps(whole) if playlist else "\n".join(map(json.dumps, videos))
    assert [c.video_id for c in read_comments(data.encode())] == ["abc", "abc", "def", "def"]


@pytest.mark.parametrize("comments", [[], None])
def test_a_video_that_nobody_commented_on(comments):
    assert facts(json.dumps(yt_dlp_video("abc") | {"comments": comments}), "a.info.json") == []


def test_yt_dlp_without_comments_says_how_to_get_them():
    video = yt_dlp_video("abc")
    del video["comments"]
    with pytest.raises(FileError, match="--write-comments"):
        facts(json.dumps(video), "a.info.json")


@pytest.mark.parametrize("format", ["jsonl", "json", "csv", "scsv"])
def test_youtube_comment_downloader(format):
    records = [
        {
            "cid": id,
            "text": text,
            "time": "1 year ago",
            "author": author,
            "channel": author_id,
            "votes": "0",
            "replies": "",
            "reply": "." in id,
            "time_parsed": NOON.timestamp(),
        }
        for id, _, text, author, author_id, *_ in EXPECTED
    ]
    file = io.StringIO()
    if format == "jsonl":
        file.writelines(json.dumps(record) + "\n" for record in records)
    elif format == "json":
        json.dump({"comments": records}, file, indent=4)
    else:
        writer = csv.DictWriter(file, records[0], delimiter=";" if format == "scsv" else ",")
        writer.writeheader()
        writer.writerows(records)
    # Its users often call the lines .json, whatever they hold.
    assert facts(file.getvalue(), "a.json" if "json" in format else f"a.{format}") == EXPECTED


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2025-03-01T19:00:00+07:00", NOON),
        ("2025-03-01 12:00:00", NOON),
        ("1740830400000", NOON),
        ("Sat Mar 01 12:00:00 +0000 2025", NOON),
        ("01/03/2025", None),
        ("2 hari lalu", None),
        ("9" * 400, None),
    ],
)
def test_any_table_gives_what_it_has(cell, moment):
    (comment,) = read_comments(f"Nama,Komentar,Tanggal\nSari,halo,{cell}\n".encode(), "a.csv")
    assert (comment.number, comment.id, comment.author) == (1, None, "Sari")
    assert (comment.published, comment.platform) == (moment, None)
    assert comment.fields == {"Nama": "Sari", "Komentar": "halo", "Tanggal": cell}
