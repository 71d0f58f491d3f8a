"""Text preparation, with the shipped tables."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tirai.model import load_model
from tirai_training.disguises import DISGUISES

PLAIN = "dasar kamu goblok"


def tokens(text):
    return load_model().encoder.tokens(text)


@pytest.mark.parametrize(
    "disguised",
    [
        "DASAR Kamu GOBLOK",
        "d4s4r k4mu g0bl0k",
        "da$ar k@mu gob1ok",
        "ᴅᴀꜱᴀʀ ᴋᴀᴍᴜ ɢᴏʙʟᴏᴋ",
        "𝐝𝐚𝐬𝐚𝐫 𝓴𝓪𝓶𝓾 𝕘𝕠𝕓𝕝𝕠𝕜",
        "ｄａｓａｒ ⓚⓐⓜⓤ 🅶🅾️🅱️🅻🅾️🅺",
        "dаsаr kаmu gоblоk",
        "ᵈᵃˢᵃʳ kamu góblök",
        "dasar kamu g̶o̶b̶l̶o̶k̶",
        "da\u200bsar ka\u00admu go\u2060blok",
        "dasar kamu g o b l o k",
        "d a s a r k a m u g o b l o k",
        "d.a.s.a.r k-a-m-u g_o_b_l_o_k",
        "dasaaaar kamuuu gooobloookkk",
        "d*s*r kamu g*blok",
        "dasar *kamu* g*o*b*l*o*k",
        "\u202ekolbog umak rasad",
        "dasar \u202eumak\u202c goblok",
        "dasar\u00a0kamu\u3000goblok",
        "@budi88 dasar<br>kamu, &quot;goblok&quot; https://t.co/Ab3",
        "'@budi dasar kamu goblok",
    ],
)
def test_a_disguise_gives_the_plain_tokens(disguised):
    assert tokens(disguised) == PLAIN.split()


@pytest.mark.parametrize("name", sorted(DISGUISES.keys() - {"no vowels", "asterisks"}))
def test_the_disguises_of_the_evaluation_lose_nothing(name):
    assert tokens(DISGUISES[name](PLAIN)) == PLAIN.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A55 ^ ^ #88", ["a", "#", "88"]),
        ("50k 20rb", ["0", "k", "0", "rb"]),
        ("anak2", ["anak"]),
        ("asumsi babinsa", ["asumsi", "babinsa"]),
        ("𝐌𝐀𝐖𝐀𝐑𝟖𝟖", ["^", "mawar", "#88"]),
        ("🔥M A W A R 8 8🔥", ["🔥", "^", "mawar", "#88", "🔥"]),
        ("M A W A R 88", ["^", "mawar", "#88"]),
        ("lu🐷🐷🐷🖕🏽", ["lu", "🐷", "🖕"]),
        ("@njing", ["anjing"]),
    ],
)
def test_figures_brands_and_emoji(text, expected):
    assert tokens(text) == expected


@given(st.text(st.characters(codec=None)) | st.text("aA1 40*.@!$-\u202e𝐚"))
def test_a_token_is_known_or_plain_letters(text):
    known = load_model().encoder.lexicon.index
    assert all(each in known or (each.isascii() and each.isalpha()) for each in tokens(text))


@given(st.text("abgklnot𝐚", min_size=1, max_size=40) | st.sampled_from(["gblk", "anjng", "tolll"]))
def test_a_word_reads_the_same_whatever_punctuation_is_round_it(word):
    assert tokens(word) == tokens(f"{word}..,") == tokens(f"({word})")


@pytest.mark.parametrize(
    "unit",
    ["\u0301", "a", "a ", "a.", "1", "*", "a*", "@", "&amp;", "\u202e", "\0", "\ud800", "🐷"],
)
def test_work_grows_in_step_with_length(unit):
    """Counted in calls, not seconds. A regular expression that backtracked would hang here."""

    def calls(text):
        count = 0

        def tick(*_):
            nonlocal count
            count += 1

        sys.setprofile(tick)
        tokens(text)
        sys.setprofile(None)
        return count

    tokens("g*blok")
    short, long = calls(unit * 500), calls(unit * 5000)
    assert long <= 12 * short
    if unit in "\u0301a1\u202e\0":
        assert len(load_model().classify([unit * 1_000_000])) == 1
