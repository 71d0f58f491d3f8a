import ast
import re
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_dir

import tirai.files
import tirai_worker
from tirai_api.dashboard.language import LOCALES, read_catalog, told
from tirai_worker.collectors.services import HOW_TO_GET_A_KEY

WORKER, FILES = Path(tirai_worker.__file__).parent, Path(tirai.files.__file__).parent
SEEN_BY_OWNERS = ("actions", "collectors", "credentials", "jobs", "review", "scans")
ELSEWHERE = (  # only the API or the command line can cause these
    *("A correction needs", "There are no comments to scan", "At most 7 comments can"),
    *("there is no sheet", "there is no encoding"),
)


def sentences(node):
    """The whole sentences in code, with 7 for each part that varies. Docstrings are left out."""
    if isinstance(node, ast.JoinedStr):
        text = "".join(p.value if isinstance(p, ast.Constant) else "7" for p in node.values)
    elif isinstance(node, ast.Constant):
        text = node.value if isinstance(node.value, str) else ""
    else:
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        for child in () if is_docstring else ast.iter_child_nodes(node):
            yield from sentences(child)
        return
    if text.count(" ") >= 2:
        yield text


def raised(path):
    """The sentences that a module raises, or hands on as an error or a notice."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        name = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
        if isinstance(node, ast.Raise) or name in ("Pause", "Skip", "Retry", "Notice", "NotFound"):
            yield from sentences(node)


def test_every_sentence_of_the_pages_is_translated():
    methods = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
    found = extract_from_dir(LOCALES.parent, methods, {"**.html": {"silent": "false"}})
    entries = [entry for entry in read_catalog("id", "pages") if entry.id]
    assert {entry.id for entry in entries} == {message for _, _, message, *_ in found}
    for entry in entries:
        pair = (entry.id[0], entry.string[0]) if entry.pluralizable else (entry.id, entry.string)
        english, indonesian = (sorted(re.findall(r"%\(\w+\)\w|%%?|</?\w+>", t)) for t in pair)
        assert pair[1] and english == indonesian, pair


def test_every_message_of_the_services_is_translated(app):
    modules = [path for name in SEEN_BY_OWNERS for path in (WORKER / name).glob("*.py")]
    messages = {text for path in [*modules, WORKER / "uploads.py"] for text in raised(path)}
    readers = set(FILES.glob("*.py")) - {FILES / "writers.py", FILES / "xlsx.py"}
    messages |= {text for path in readers for text in raised(path)}
    messages.remove("YouTube refused the API key7. 7")
    messages.add(f"YouTube refused the API key7. {HOW_TO_GET_A_KEY['youtube']}")
    messages = {text for text in messages if not text.startswith(ELSEWHERE)}
    assert len(messages) > 80
    with app.test_request_context():
        assert sorted(text for text in messages if told(text) == text) == []


def test_a_message_inside_a_message_is_translated_and_names_are_not(app):
    with app.test_request_context():
        message = told("Cannot read {0}: quotes are left open near line 3.")
    assert message == "{0} tidak terbaca: ada tanda petik yang tidak ditutup di sekitar baris 3."


@pytest.mark.parametrize(
    "accepted, expected",
    [("", "id"), ("jv", "id"), ("en-US,en;q=0.9", "en"), ("id-ID,en;q=0.5", "id")],
)
def test_the_browsers_language_is_used(owner, accepted, expected):
    page = owner.get("/", headers={"Accept-Language": accepted})
    assert f'<html lang="{expected}">' in page.text


@pytest.mark.parametrize(
    "referrer, expected",
    [
        ("http://localhost/review?label=hate", "/review?label=hate"),
        ("http://localhost//a/b", "/a/b"),
    ],
)
def test_a_chosen_language_wins_and_leads_back(client, referrer, expected):
    assert client.get("/language/en", headers={"Referer": referrer}).location == expected
    assert "Log in to Tirai" in client.get("/", headers={"Accept-Language": "id"}).text
