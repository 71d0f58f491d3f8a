import io
from datetime import timedelta

import pytest

from tests.api.dashboard.reading import values, words
from tests.fixtures.jobs import KIND, RUDE, change, csv_bytes, texts
from tirai_worker import retention, scans
from tirai_worker.runner import run_until_idle
from tirai_worker.store import now
from tirai_worker.store import tables as t

VIDEO, LINK = "abcdefghijk", "https://youtu.be/abcdefghijk?si=x"


def test_the_first_run_offers_every_step_and_names_the_licence(english, store):
    page = words(english.get("/"))
    for part in ("Try a comment", "model-written", "Connect X", "extension", "non-commercial"):
        assert part in page
    assert "<mark>" in english.post("/try", data={"text": RUDE}).text
    assert "Not flagged" in english.post("/try", data={"text": KIND}).text
    assert scans.count_scans(store) == 0

    address = english.post("/scans/sample").location
    run_until_idle(store)
    assert "Flagged share over time" in words(english.get(address))
    assert "Latest scans" in words(english.get("/"))


def test_a_list_reports_what_could_not_be_read_and_goes_on(english, scan, youtube):
    youtube.add_video(VIDEO, [RUDE, KIND])
    youtube.add_video("offoffoffof", comments_on=False)
    gone = [f"https://youtu.be/gone{number:07}" for number in range(25)]
    address = scan("\r\n".join([LINK, "https://youtu.be/offoffoffof", "halo", *gone]))
    page = words(english.get(address))
    assert "27 sources or parts could not be read" in page and "1 comment awaits" in page
    english.get("/language/id")
    full = words(english.get(f"{address}/targets"))
    assert full.count("Video tidak ditemukan") == 25
    assert "Komentar dinonaktifkan" in full and "'halo' bukan tautan" in full


def test_a_long_list_of_sources_has_pages(english):
    links = "\n".join(f"youtu.be/v{number:010}" for number in range(501))
    address = english.post("/scans/new", data={"links": links}).location
    first, second = (words(english.get(f"{address}/targets?page={page}")) for page in (1, 2))
    assert "v0000000499" in first and "v0000000500" not in first and "Next page" in first
    assert "v0000000500" in second and "Next page" not in second


def test_an_upload_that_needs_its_column_named_keeps_the_form(english, scan):
    def file():
        return io.BytesIO(csv_bytes([(RUDE, KIND)], ("kiri", "kanan"))), "a.csv"

    answer = english.post("/scans/new", data={"files": file(), "name": "Punyaku"})
    assert answer.status_code == 400 and 'value="Punyaku"' in answer.text
    assert "under “Comment column”: 'kiri', 'kanan'" in words(answer)
    assert "--column" not in answer.text
    assert "1 comment awaits" in words(english.get(scan(files=file(), column="kiri")))


@pytest.mark.parametrize(
    "fields, cause",
    [
        ({"links": ""}, "at least one link"),
        ({"links": "komentar.csv"}, "is not a link"),
        ({"links": LINK, "x_budget": "nan"}, "above 0"),
        ({"links": LINK, "max_comments": "-1"}, "above 0"),
        ({"links": LINK, "sensitivity": "galak"}, "Unknown sensitivity"),
    ],
)
def test_a_bad_form_names_its_fault(english, store, fields, cause):
    answer = english.post("/scans/new", data=fields)
    assert answer.status_code == 400 and cause in words(answer)
    assert scans.count_scans(store) == 0


def test_running_out_of_quota_says_until_when_and_resumes(english, scan, store, youtube):
    youtube.add_video(VIDEO, texts(250))
    youtube.quota = 2
    address = scan(LINK)
    page = words(english.get(address))
    assert "quota is used up" in page and "It goes on by itself at" in page
    english.get("/language/id")
    assert "Kuota YouTube hari ini sudah habis" in words(english.get(address))
    youtube.quota = 100
    english.post(f"{address}/resume")
    run_until_idle(store)
    assert "Komentar dinilai 250" in words(english.get(address))


def test_x_stops_at_its_cap_until_that_is_raised(english, scan, store, x):
    x.add_conversation("100", texts(60))
    address = scan("https://x.com/pemilik/status/100", x_budget="0.3")
    assert "spending cap for X is reached" in words(english.get(address))
    english.post(f"{address}/resume", data={"x_budget": "5"})
    run_until_idle(store)
    page = words(english.get(address))
    assert "Done" in page and "cap: US$5.00" in page


def test_a_watch_shows_its_lag_and_can_be_stopped(english, youtube):
    youtube.add_video(VIDEO, [RUDE])
    address = english.post("/scans/new", data={"links": LINK, "watch": "on"}).location
    assert "behind" in words(english.get("/scans?only=watches"))
    assert "Nothing here yet" in words(english.get("/scans?only=scans"))
    for step, state in [("pause", "Paused"), ("resume", "Watching"), ("cancel", "Cancelled")]:
        english.post(f"{address}/{step}")
        assert state in words(english.get(address))
    english.post(f"{address}/pause")
    assert "cannot be paused" in words(english.get(address))


def test_a_new_watch_offers_to_scan_the_old_comments(english, scan, youtube):
    youtube.add_video(VIDEO, texts(3000))
    (links,) = values(english.get(scan("@kanal", watch="on")), "links")
    assert "Comments judged 3,000" in words(english.get(scan(links)))


def test_the_owner_is_warned_before_text_is_deleted(english, scan, store, youtube):
    youtube.add_video(VIDEO, [RUDE])
    address = scan(LINK)
    assert "Export before then" in words(english.get(address))
    assert "soon be deleted" not in words(english.get("/"))
    change(store, t.comments, expires_at=now() + timedelta(days=3))
    assert "soon be deleted" in words(english.get("/"))
    change(store, t.comments, expires_at=now())
    retention.sweep(store)
    for path in ("/review", "/evidence"):
        assert "The text was deleted" in words(english.get(path))


def test_deleting_asks_first(english, scan, youtube):
    youtube.add_video(VIDEO, [RUDE])
    address = scan(LINK)
    assert "cannot be undone" in words(english.get(f"{address}/delete"))
    assert RUDE in words(english.get("/evidence"))
    english.post(f"{address}/delete")
    assert english.get(address).status_code == 404
    assert RUDE not in words(english.get("/evidence"))


def test_a_scan_without_workers_says_so(make_app, client_with, redis_url):
    owner = client_with(make_app(redis_url=redis_url), "owner")
    assert "tirai worker" in words(owner.post("/scans/sample", follow_redirects=True))
