"""`tirai.classify` beside its peers: speed on one core, and accuracy."""

from statistics import median

from benchmarks.common import TIMED_COMMENTS, Bench, Table, against

# Name, title, comments timed, and how many times as fast Tirai should be.
PEERS = (
    ("paper", "The first paper's pipeline", TIMED_COMMENTS, 10),
    ("fasttext", "fastText supervised", TIMED_COMMENTS, 0.5),
    ("tfidf", "TF-IDF, logistic regression", 10_000, None),
    ("xlmr", "XLM-R base", 512, 400),
)


def run(bench: Bench) -> list[Table]:
    close = _close_rates(bench)
    rate = close["tirai"]
    rows = [["**Tirai**", f"{rate:,.0f}", "", "", *_accuracy(bench.peer("tirai", 100, "--score"))]]
    for name, title, count, target in PEERS:
        peer = bench.peer(name, bench.size(count), "--score")
        peer["rate"] = close.get(name, peer["rate"])
        ratio = rate / peer["rate"]
        goal = against(f"{target}x", ratio >= target) if target else ""
        shown = f"{ratio:,.{0 if ratio > 100 else 1 if ratio > 2 else 2}f}x"
        rows.append([title, f"{peer['rate']:,.0f}", shown, goal, *_accuracy(peer)])
    timed = bench.comments[: bench.size(TIMED_COMMENTS)]
    words = sum(len(text.split()) for text in timed) / len(timed)
    return [
        Table(
            "The library and its peers",
            ["Classifier", "Comments/s", "Tirai's speed", "Target"]
            + ["Hate F1", "Hate F1, leet", "Farming comments called hate"],
            rows,
            f"Raw text to verdict, by CPU time on one thread, on {len(timed):,} distinct YouTube "
            f"comments of {words:.0f} words on average (the two slowest get the first of them). "
            "Each runs in a fresh process, with its model loaded and its caches empty; Tirai "
            "and fastText take turns five times, and their medians are shown. Tirai "
            "gives every label; the peers give hate alone.",
        )
    ]


def _close_rates(bench: Bench) -> dict[str, float]:
    """Tirai's and fastText's, taken in turns so that a busy moment slows both."""
    names, count = ("tirai", "fasttext"), bench.size(TIMED_COMMENTS)
    runs = [{name: bench.peer(name, count)["rate"] for name in names} for _ in range(5)]
    return {name: median(run[name] for run in runs) for name in names}


def _accuracy(peer: dict[str, float]) -> list[str]:
    if "f1" not in peer:
        return ["not trained", "", ""]
    return [f"{peer['f1']:.1f}", f"{peer['leet']:.1f}", f"{peer['farming']:.2f}%"]
