import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from tirai.errors import TiraiError
from tirai_training.recipes.expanders import expand, replace_unknown
from tirai_training.recipes.thesauri import WORDNET, Kateglo, Wordnet

SYNSETS = {
    "1-n": (["bulan", "rembulan", "candra", "bulan purnama"], "benda langit pada malam hari"),
    "2-n": (["bulan", "wulan"], "masa tiga puluh hari pada kalender"),
    "3-a": (["terang", "cerah", "jelas", "benderang"], None),
}


@pytest.fixture
def wordnet(tmp_path, corpora):
    lines = ["# a wordnet"]
    for synset, (lemmas, definition) in SYNSETS.items():
        lines += [f"{synset}\tind:lemma\t{lemma}" for lemma in lemmas]
        lines += [f"{synset}\tind:def\t0\t{definition}"] if definition else []
    (tmp_path / "wordnet.tab").write_text("\n".join(lines))
    return Wordnet(tmp_path / "wordnet.tab")


def test_lesk_picks_the_sense_by_definition_or_by_lemma(wordnet):
    assert wordnet.synonyms_in_context("bulan", ["langit"]) == ["rembulan", "candra"]
    assert wordnet.synonyms_in_context("bulan", ["kalender"]) == ["wulan"]
    assert wordnet.synonyms_in_context("bulan", ["wulan"]) == ["wulan"]
    assert wordnet.synonyms_in_context("wkwk", ["langit"]) == []


def test_wordnet_bahasa_is_read(corpora):
    assert "tolol" in Wordnet(corpora / WORDNET).synonyms("bodoh")


def test_the_three_nearest_synonyms_are_appended(wordnet):
    angles = {"bulan": 0, "terang": 0.2, "rembulan": 0.05, "sasi": 0.3, "cerah": 0.6}

    def embed(words):
        return np.array([[np.cos(a := angles.get(word, 2)), np.sin(a)] for word in words])

    expanded = expand(["bulan terang", "", "wkwk"], wordnet, embed, {"bulan": ["sasi", "terang"]})
    assert expanded == ["bulan terang rembulan sasi cerah", "", "wkwk"]


def test_only_unknown_words_are_replaced():
    synonyms = {"dungu": ["bebal", "bodoh"], "dasar": ["bodoh"]}
    replaced = replace_unknown("dasar dungu wkwk", {"dasar", "bodoh"}, synonyms=synonyms)
    assert replaced == "dasar bodoh wkwk"


@pytest.fixture
def kateglo():
    """A stand-in for Kateglo's thesaurus route: its origin, and the words it was asked."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            word = self.path.removeprefix("/api/publik/tesaurus/")
            asked.append(word)
            busy = word == "bodoh" and asked.count(word) == 1
            self.send_response(429 if busy else {"bodoh": 200, "rusak": 500}.get(word, 404))
            self.end_headers()
            entry = {"indeks": word, "sinonim": ["Dungu", "otak udang"], "antonim": ["pintar"]}
            self.wfile.write(json.dumps(entry).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_kateglo_is_retried_when_busy_and_then_never_asked_again(kateglo, tmp_path):
    origin, asked = kateglo
    for _ in range(2):
        assert Kateglo(tmp_path, origin).synonyms("bodoh") == ["dungu"]
        assert Kateglo(tmp_path, origin).synonyms("wkwk") == []
    assert asked == ["bodoh", "bodoh", "wkwk"]


def test_a_failure_of_kateglo_is_named_and_not_kept(kateglo, tmp_path):
    with pytest.raises(TiraiError, match="'rusak'.*500"):
        Kateglo(tmp_path, kateglo[0]).synonyms("rusak")
    assert not list(tmp_path.iterdir())
