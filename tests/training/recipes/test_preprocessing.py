"""The papers' worked examples, and where they contradict their own papers."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tirai.errors import TiraiError
from tirai_training.recipes import preprocessing as steps
from tirai_training.recipes.preprocessing import PIPELINES, preprocessor

pytestmark = pytest.mark.usefixtures("corpora")

SUTIKMAN = (
    "Yg no.1 nih ngomongin hal yg di luar program mulu ya Ngga ada bhan ya bwt serang lawan "
    "Cape dehh! #DebatFinalDKI #DebatFinalPilkadaJKT,"
)
SALIM = (
    'Mereka kalo makan pedes : "wah ini pedesnya mantap INI" Gw kalo makan pedes : '
    '"njir pedes banget cok,minum WOI minum!!"'
)


def test_faza_examples():
    assert steps.fold_case("Hate") == "hate"
    assert steps.remove_stop_words("yang dan di benci") == "benci"
    assert steps.stem("berbicara kebencian") == "bicara benci"


def test_faza_order_lets_slang_stop_words_through():
    assert preprocessor("bilstm-oversampling")("yang yg") == "yang"


def test_sutikman_punctuation_and_case_match_table_2():
    bare = steps.remove_punctuation(steps.remove_hashtags(SUTIKMAN))
    assert bare == (
        "Yg no 1 nih ngomongin hal yg di luar program mulu ya Ngga ada bhan ya bwt serang lawan "
        "Cape dehh"
    )
    assert steps.fold_case(bare).startswith("yg no 1 nih ngomongin")


def test_sutikman_table_2_contradicts_its_own_filter_and_stemmer():
    kept_by_the_paper = {
        "ngomongin",
        "hal",
        "di",
        "luar",
        "program",
        "ya",
        "ada",
        "serang",
        "lawan",
    }
    assert kept_by_the_paper & steps.stop_words() == {"hal", "di", "luar", "ada"}
    assert steps.stem("ngomongin") != "ngomong"
    assert preprocessor("smote-classics")(SUTIKMAN) == (
        "no 1 nih bicara program mulu ya bhan ya serang lawan cape deh"
    )


def test_salim_matches_table_1_but_for_kalo():
    assert preprocessor("clean")(SALIM) == (
        "mereka kalo makan pedes wah ini pedesnya mantap ini gw kalo makan pedes njir pedes "
        "banget cok minum woi minum"
    )
    printed = "makan pedes pedesnya mantap gw makan pedes njir pedes banget cok minum woi minum"
    assert "kalo" not in steps.stop_words()
    assert preprocessor("lstm-youtube")(SALIM).replace("kalo ", "") == printed


def test_wikandiputra_examples():
    assert steps.fold_case("There NO WoW") == "there no wow"
    assert steps.stem("bersama kebersamaan menyamai") == "sama sama sama"
    # Its Table 3 lists `kunjungi`, which its stemmer cannot leave.
    assert (
        preprocessor("svm-synonyms")("Presiden kunjungi Singapura") == "presiden kunjung singapura"
    )


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        (r"RT USER: bagus\xf0\x9f\x98\x82\nsekali URL'", "bagus sekali"),
        (r"@budi_1 lihat https:\/\/t.co\/aB1 \ud83d\ude06 ini", "lihat ini"),
        ("𝐒𝐋𝐎𝐓88 café<br>kopi &amp; teh 😂", "slot88 cafe kopi teh"),
        ("user biasa <3 url", "user biasa 3 url"),
    ],
)
def test_cleaning(text, cleaned):
    assert preprocessor("clean")(text) == cleaned


@given(st.text(), st.sampled_from(list(PIPELINES)))
def test_any_text_becomes_plain_words(text, name):
    assert re.fullmatch(r"([a-z0-9]+( [a-z0-9]+)*)?", preprocessor(name)(text))


def test_an_unknown_name_lists_the_known():
    with pytest.raises(TiraiError, match="clean, slang"):
        preprocessor("porter")
