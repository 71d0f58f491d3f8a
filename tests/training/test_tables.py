import pytest

from tirai_training import tables

TEXTS = ["bagi dasar main di kucing"] * 90 + ["bego lu mawar mawar88 gila gilaaa rb kacung"] * 50


@pytest.fixture(scope="module")
def built():
    return tables.build_tables(TEXTS, ["gilaaa"], 100)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("main di M A W A R 88", "main di ^ mawar #88"),
        ("M-A-W-A-R-88", "^ mawar #88"),
        ("b e g o 2019", "bego 0"),
        ("1rb", "0 rb"),
        ("gilaaaa", "gila"),
        ("d*s*r b*g* b*go", "dasar b*g* bego"),
        ("dsr kcng", "dasar kcng"),
    ],
)
def test_tokens(built, text, expected):
    assert tables.tokeniser(built)(text) == expected.split()


def test_a_mask_starts_as_its_commonest_reading(built):
    vocabulary = built["vocabulary"]
    assert tables.unmasked(vocabulary)[vocabulary.index("b*g*")] == "bagi"
    assert tables.unmasked(vocabulary)[vocabulary.index("kcng")] == "kucing"
