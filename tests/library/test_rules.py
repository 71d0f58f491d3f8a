import pytest
from hypothesis import given
from hypothesis import strategies as st

from tirai.model import load_model
from tirai.rules import Rules

RUDE, KIND = "dasar goblok lu", "mantap bang videonya"


def reasons(rules, texts, **options):
    return rules.judge(load_model(), texts, **options)[1]


@pytest.mark.parametrize(
    "word, blocked, spared",
    [
        ("kampret", ["KAMPRET!", "k4mpr3t", "kampreeettt", "k a m p r e t"], ["kampretan"]),
        ("kampret", ["𝐤𝐚𝐦𝐩𝐫𝐞𝐭", "ᴋᴀᴍᴘʀᴇᴛ", "kаmpret", "kam\u200bpret"], []),
        ("asu", ["dasar asu", "asuuu", "#asu"], ["asumsi", "Basuki", "a s u r a n s i", "450"]),
        ("massa", ["aksi massa"], ["masa depan"]),
        ("masa", ["masa sih"], ["aksi massa"]),
        ("cek bio", ["Cek  bio\nya"], ["cek biodata", "bio cek"]),
        ("mawar88", ["di MAWAR88."], ["mawar", "mawar888"]),
        ("🍉", ["segar🍉🍉"], ["segar"]),
        ("a.*(", ["a.*("], ["abc("]),
    ],
)
def test_a_blocked_word_matches_whole_words_through_disguises(word, blocked, spared):
    verdicts, why = Rules(blocked_words=(word,)).judge(load_model(), blocked + spared)
    assert why == ["blocked_word"] * len(blocked) + [None] * len(spared)
    assert all(verdict.flagged for verdict in verdicts[: len(blocked)])


def test_an_allowed_word_excuses_only_itself():
    texts = ["Goblok", "goblok, dasar bangsat tolol lu", KIND]
    verdicts, why = Rules(allowed_words=("goblok",)).judge(load_model(), texts, explain=True)
    assert ([v.flagged for v in verdicts], why[0]) == ([False, True, False], "allowed_word")
    rules = Rules(blocked_words=("laut",), allowed_words=("rumput laut",))
    assert reasons(rules, ["rumput laut", "ke laut aja"]) == [None, "blocked_word"]


def test_a_blocked_word_is_among_the_spans():
    [verdict], _ = Rules(("videonya",)).judge(load_model(), [f"🙏 {KIND}"], explain=True)
    assert [f"🙏 {KIND}"[span["start"] : span["end"]] for span in verdict.spans] == ["videonya"]


def test_a_trusted_author_is_never_flagged_and_cannot_be_imitated_on_x():
    rules = Rules(blocked_words=("goblok",), trusted_authors=("@Budi", "UC1"))
    authors = ["budi", "Pak Budi (@budi)", None, "Budi (@budi) (@palsu)", "@budi2"]
    verdicts, why = rules.judge(
        load_model(), [RUDE] * 5, authors=authors, author_ids=[None, None, "UC1", None, None]
    )
    assert why == ["trusted_author"] * 3 + ["blocked_word"] * 2
    assert [(v.flagged, v.labels, v.detail) for v in verdicts[:3]] == [(False, [], None)] * 3


def test_a_gambling_brand_in_either_part_of_a_name_is_flagged():
    authors = ["@slotgacor88", "𝐌𝐀𝐖𝐀𝐑𝟖𝟖 (@rina)", "Rina (@situsslot)", "Budi (@budi88)", None]
    verdicts, why = Rules().judge(load_model(), [KIND] * 5, authors=authors)
    assert why == ["author_name"] * 3 + [None] * 2
    assert [verdict.labels for verdict in verdicts] == [["gambling"]] * 3 + [[]] * 2


@given(st.text(min_size=1, max_size=12).filter(str.strip), st.text(max_size=30))
def test_any_word_blocks_itself_and_allowing_never_flags(word, text):
    assert reasons(Rules(blocked_words=(word,)), [f"{text} . {word}"]) == ["blocked_word"]
    [allowed], _ = Rules(allowed_words=(word,)).judge(load_model(), [text + word])
    assert allowed.flagged <= load_model().classify([text + word])[0].flagged


def test_long_runs_of_a_letter_do_not_make_matching_quadratic():
    rules = Rules(blocked_words=("assalam", "saya"))
    assert (
        reasons(rules, ["@" * 100_000, "$" * 100_000, "a" * 100_000, "a@" * 50_000]) == [None] * 4
    )
