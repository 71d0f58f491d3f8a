"""Python's side of the parity test: prints the tokens, scores and labels of some texts.

The texts are a JSON list on standard input, or real comments from the corpora folder named.
"""

import json
import random
import sys
from pathlib import Path

from tirai.files import read_comments
from tirai.model import load_model
from tirai.verdict import SENSITIVITIES

REAL_COMMENTS = 10_000
SETS = ("yt-23okt", "yt-2black0", "yt-malaka", "yt-naufal")


def real_comments(corpora: Path) -> list[str]:
    paths = [path for name in SETS for path in (corpora / name).glob("*.csv")]
    texts = {comment.text for path in paths for comment in read_comments(path)}
    return random.Random(0).sample(sorted(texts), REAL_COMMENTS)


def main() -> None:
    texts = real_comments(Path(sys.argv[1])) if sys.argv[1:] else json.load(sys.stdin.buffer)
    model = load_model()
    verdicts = {level: model.classify(texts, level) for level in SENSITIVITIES}
    rows = [
        {
            "text": text,
            "tokens": model.encoder.tokens(text),
            "scores": verdicts["balanced"][row].scores,
            "labels": {level: verdicts[level][row].labels for level in SENSITIVITIES},
        }
        for row, text in enumerate(texts)
    ]
    json.dump(rows, sys.stdout)


if __name__ == "__main__":
    main()
