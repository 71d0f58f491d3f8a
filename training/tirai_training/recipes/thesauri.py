"""Where synonyms come from: Wordnet Bahasa, with Lesk to choose a sense, and Kateglo."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

import requests
from requests.adapters import HTTPAdapter, Retry

from tirai.errors import TiraiError
from tirai_training.recipes.checkpoints import remember, stamp
from tirai_training.recipes.preprocessing import preprocessor, stop_words

WORDNET = "wordnet-bahasa/wn-data-ind.tab"


class Wordnet:
    """Reads the Open Multilingual Wordnet's tab format. Synonyms are single words."""

    def __init__(self, file: Path) -> None:
        clean = preprocessor("clean")
        self._senses: dict[str, list[str]] = defaultdict(list)
        self._lemmas: dict[str, list[str]] = defaultdict(list)
        self._signatures: dict[str, set[str]] = defaultdict(set)
        for line in file.read_text(encoding="utf-8").splitlines():
            if not line or line.startswith("#"):
                continue
            synset, kind, *_, text = line.split("\t")
            words = clean(text).split()
            # Most synsets have no definition, so their lemmas count in the signature too.
            self._signatures[synset].update(set(words) - stop_words())
            if kind.endswith(":lemma") and len(words) == 1:
                self._senses[words[0]].append(synset)
                self._lemmas[synset] += words

    def synonyms(self, word: str) -> list[str]:
        """Of every sense of `word`, those that share most senses with it first."""
        found = [lemma for sense in self._senses.get(word, ()) for lemma in self._lemmas[sense]]
        return sorted(set(found) - {word}, key=lambda lemma: (-found.count(lemma), lemma))

    def synonyms_in_context(self, word: str, context: Iterable[str]) -> list[str]:
        """Lesk: of the first sense whose signature shares the most words with `context`."""
        if word not in self._senses:
            return []
        others = set(context) - {word}
        sense = max(self._senses[word], key=lambda synset: len(self._signatures[synset] & others))
        return [lemma for lemma in self._lemmas[sense] if lemma != word]


class Kateglo:
    """Kateglo's thesaurus. It sees each word looked up, so a word is asked once and kept."""

    def __init__(self, cache: Path, origin: str = "https://kateglo.org") -> None:
        self._cache, self._origin = cache, origin
        self._session = requests.Session()
        retries = Retry(4, backoff_factor=0.5, status_forcelist=(429, 502, 503, 504))
        self._session.mount(origin, HTTPAdapter(max_retries=retries))

    def synonyms(self, word: str) -> list[str]:
        return remember(self._cache / stamp(word), lambda: self._ask(word))

    def _ask(self, word: str) -> list[str]:
        url = f"{self._origin}/api/publik/tesaurus/{quote(word, safe='')}"
        try:
            response = self._session.get(url, timeout=20)
            if response.status_code == 404:
                return []
            response.raise_for_status()
            return [entry.lower() for entry in response.json()["sinonim"] if entry.isalpha()]
        except (requests.RequestException, KeyError, TypeError) as error:
            raise TiraiError(
                f"Kateglo gave no synonyms for {word!r}: {error}. The answers so far are kept: "
                "run the command again, or leave out --kateglo."
            ) from error
