"""`tirai.classify` beside its peers: speed on one core, and accuracy."""

from benchmarks.common import TIMED_COMMENTS, Bench, Table, against

# Name, title, comments timed, and how many times as fast Tirai should be.
PEERS = (
    ("paper", "The first paper's pipeline", TIMED_COMMENTS, 10),
    ("fasttext", "fastText supervised", TIMED_COMMENTS, 0.5),
    ("tfidf", "TF-IDF, logistic regression", 10_000, None),
    ("xlmr", "XLM-R base", 512, 400),
)


def run(bench: Bench) -> list[Table]:
    rate = bench.library_rate
    rows = [["**Tirai**", f"{rate:,.0f}", "", "", *_accuracy(bench.peer("tirai", 100, "--score"))]]
    for name, title, count, target in PEERS:
        peer = bench.peer(name, bench.size(count), "--score")
        peer["rate"] = bench.close_rates.get(name, peer["rate"])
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


def _accuracy(peer: dict[str, float]) -> list[str]:
    if "f1" not in peer:
        return ["not trained", "", ""]
    return [f"{peer['f1']:.1f}", f"{peer['leet']:.1f}", f"{peer['farming']:.2f}%"]
