from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tirai_worker.collectors.links import comment_url
from tirai_worker.collectors.targets import TargetError, parse_target, split_targets

V, CHANNEL = "dQw4-9WgX_Q", "UC" + "a1_-" * 5 + "zz"
FORMS = {
    f"youtube:video:{V}": [
        V,
        f"https://www.youtube.com/watch?v={V}",
        f"http://m.youtube.com/watch?app=desktop&v={V}&t=42s#top",
        f"youtube.com/watch?v={V}&list=PL123&index=2&lc=Ugx.9",
        f"https://www.youtube.com/watch?feature=share&amp;v={V}",
        f"https://music.youtube.com/watch?v={V}?si=x",
        f"HTTPS://WWW.YOUTUBE.COM/watch/{V}",
        f"https://youtu.be/{V}?si=AbC&utm_source=wa",
        f"youtu.be/{V}&feature=share",
        f"https://youtube.com/shorts/{V}?feature=share",
        f"https://www.youtube.com/live/{V}?si=1",
        f"https://youtube.com/shorts/{V}&feature=share",
        f"https://www.youtube.com/attribution_link?a=1&u=%2Fwatch%3Fv%3D{V}%26feature%3Dshare",
        f"https://www.google.co.id/url?q=&url=https%3A%2F%2Fyoutu.be%2F{V}&usg=1",
        f"https://l.facebook.com/l.php?u=https%3A%2F%2Fyoutu.be%2F{V}%3Ffbclid%3D1&h=AT",
        f"https://www.youtube-nocookie.com/embed/{V}",
        f"https://studio.youtube.com/video/{V}/comments",
        f"\ufeff  <https://youtu.be/{V}>\u200b\n",
        f'Tonton "Debat" di YouTube: https://youtu.be/{V}.',
    ],
    f"youtube:chat:{V}": [f"https://www.youtube.com/live_chat?is_popout=1&v={V}"],
    "youtube:playlist:PLx-1": ["https://www.youtube.com/playlist?list=PLx-1&si=2"],
    f"youtube:channel:{CHANNEL}": [CHANNEL, f"youtube.com/channel/{CHANNEL}/videos"],
    "youtube:channel:@Kanal.id": ["@Kanal.id", "youtube.com/%40Kanal.id/shorts?si=1"],
    "youtube:channel:@Kanal": ["https://www.youtube.com/c/Kanal"],
    "youtube:user:lama": ["https://www.youtube.com/user/lama"],
    "x:conversation:1234567890123456789": [
        "https://x.com/budi/status/1234567890123456789?s=20&t=abc",
        "mobile.twitter.com/budi/status/1234567890123456789/photo/1",
        "https://twitter.com/i/web/status/1234567890123456789",
    ],
    "x:mentions:budi_1": ["https://x.com/budi_1?s=09", "x:mentions:@budi_1"],
    "x:search:slot gacor lang:id": [
        "https://x.com/search?q=slot%20gacor+lang%3Aid&src=typed_query"
    ],
    "x:search:#pemilu": ["https://x.com/hashtag/pemilu?src=hash"],
    'x:stream:"a b" url:"https://a.id"': [],
}
AWKWARD = st.text(st.characters() | st.sampled_from("\0\ud800\u0301%/?#&@:=[]\\ "), max_size=20)
STARTS = st.sampled_from(
    ["", "@", "x:search:", "x:mentions:", "youtube:channel:@", "https://", "youtu.be/"]
    + ["youtube.com/", "youtube.com/@", "youtube.com/user/", "x.com/search?q=", "x.com/hashtag/"]
)


@pytest.mark.parametrize("canonical", FORMS)
def test_every_form_of_a_link_gives_one_target(canonical):
    assert {str(parse_target(text)) for text in [canonical, *FORMS[canonical]]} == {canonical}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "komentar.csv",
        "Pengumumans",
        f"youtube.com/watch?v={V}&t=1 youtu.be/{V}",
        "https://example.invalid/watch?v=" + V,
        f"https://youtube.com.example.invalid/watch?v={V}",
        f"https://youtube.com@example.invalid/watch?v={V}",
        "https://www.youtube.com/watch?v=short",
        "https://x.com/home",
        "https://x.com/a/status/1%2F..",
        f"https://youtu.be/{V} https://youtu.be/{V}",
        "youtube:file:a",
        "x:search:",
    ],
)
def test_anything_else_is_refused(text):
    with pytest.raises(TargetError, match="is not a link"):
        parse_target(text)


def test_a_path_is_a_target_only_when_files_are_allowed(tmp_path):
    path = tmp_path / "komentar.csv"
    path.touch()
    assert parse_target(str(path), allow_files=True).platform == "file"
    for text in (str(path), path.as_uri(), f"file:file:{path}"):
        with pytest.raises(TargetError):
            parse_target(text)


def test_overlong_input_is_refused_by_its_limit():
    with pytest.raises(TargetError, match="at most 2048"):
        parse_target("youtu.be/" + "\u0301" * 1_000_000, allow_files=True)
    with pytest.raises(TargetError, match="at most 512"):
        parse_target("x:search:" + "a" * 513)
    assert len(split_targets("https://" + "\u0301" * 1_000_000 + "\n" + "," * 1_000_000)) == 2


@given(STARTS, AWKWARD, st.booleans())
def test_any_text_is_refused_or_parses_back_the_same(start, rest, allow_files):
    try:
        target = parse_target(start + rest, allow_files=allow_files)
    except TargetError as error:
        assert str(error).encode()
    else:
        assert parse_target(str(target), allow_files=allow_files) == target
        assert "\0" not in target.ref and target.ref.encode()


@given(st.from_regex(r"[A-Za-z0-9_-]{11}", fullmatch=True), st.from_regex(r"\A\w{0,9}\Z"))
def test_tracking_parameters_never_change_the_video(video, noise):
    for link in (f"youtu.be/{video}?si={noise}", comment_url("youtube", "comment", video, noise)):
        assert parse_target(link).ref == video


@given(AWKWARD)
def test_a_handle_stays_one_path_segment(name):
    with suppress(TargetError):
        assert not set(parse_target(f"@{name}").ref[1:]) & set("/?#&\\")


def test_a_pasted_list_is_split_into_its_targets():
    assert split_targets(f"youtu.be/{V}, @a;@b\t{V}") == [f"youtu.be/{V}", "@a", "@b", V]
    pasted = (
        "\ufeff# daftar\r\nhttps://a.id/1, https://a.id/2;https://a.id/3\n\n@kanal\nx:search:a b"
    )
    found = [text.rstrip(",") for text in split_targets(pasted)]
    assert found == ["https://a.id/1", "https://a.id/2", "https://a.id/3", "@kanal", "x:search:a b"]
