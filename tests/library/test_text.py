"""Text preparation, with the shipped tables."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tirai.bundle import SHIPPED, Bundle
from tirai.model import load_model
from tirai.text import ISLAND, Folder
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
    assert [each for each in tokens(disguised) if each != ISLAND] == PLAIN.split()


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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("main di 𝐌𝐀𝐖𝐀𝐑 𝟖𝟖 aja", "main di « mawar 88 aja"),
        ("𝐌𝐀𝐖𝐀𝐑 paling seru", "« mawar paling seru"),
        ("main di M A W A R T O T O aja", "main di « mawar toto aja"),
        ("𝐦𝐚𝐢𝐧 𝐝𝐢 𝐬𝐢𝐧𝐢", "main di sini"),
        ("main di sіni", "main di sini"),
        ("main di « mawar »", "main di mawar"),
    ],
)
def test_a_few_dressed_up_letters_among_plain_words_are_marked(text, expected):
    assert " ".join(tokens(text)) == expected


def test_a_model_file_without_the_island_pattern_reads_no_mark():
    text = Bundle.read(SHIPPED).manifest["text"]
    patterns = {name: each for name, each in text["patterns"].items() if name != "island"}
    assert Folder(text["fold"], patterns).chunks("di 𝐌𝐀𝐖𝐀𝐑", marked=True) == ["di", "MAWAR"]


@given(st.text(st.characters(codec=None)) | st.text("aA1 40*.@!$-\u202e𝐚"))
def test_a_token_is_known_or_plain_letters(text):
    known = load_model().encoder.lexicon.index
    assert all(each in known or (each.isascii() and each.isalpha()) for each in tokens(text))


@given(st.text("abgklnot𝐚", min_size=1, max_size=40) | st.sampled_from(["gblk", "anjng", "tolll"]))
def test_a_word_reads_the_same_whatever_punctuation_is_round_it(word):
    assert tokens(word) == tokens(f"{word}..,") == tokens(f"({word})")


@pytest.mark.parametrize(
    "unit",
    [*"\u0301a1*@\u202e\0\ud800🐷", "a ", "a.", "a*", "&amp;", "di 𝐚"],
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
