"""Runs a recipe and writes its one report: results.json, table.md and the plots."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from importlib import import_module
from typing import Any

import numpy as np

from tirai_training.recipes import metrics, plots
from tirai_training.recipes.experiment import Options, Plan, Trial
from tirai_training.recipes.validation import Outcome, cross_validate

Results = dict[str, Any]


def reproduce(name: str, options: Options) -> Results:
    """Run the recipe `name`, fill `options.output`, and return what results.json holds."""
    options.output.mkdir(parents=True, exist_ok=True)
    recipe = import_module(f"tirai_training.recipes.papers.{name.replace('-', '_')}")
    plan: Plan = recipe.plan(options)
    outcomes = cross_validate(plan.trials, options)
    stand_ins = dict.fromkeys(s for trial in plan.trials for s in trial.stand_ins)
    results = {
        "format": 1,
        "recipe": name,
        "quick": options.quick,
        "seed": options.seed,
        "data": options.data and options.data.name,
        "stand_ins": [asdict(stand_in) for stand_in in stand_ins],
        "facts": plan.facts,
        "metrics": list(plan.metrics),
        "rows": [row for pair in zip(plan.trials, outcomes, strict=True) for row in _rows(*pair)],
    }
    (options.output / "results.json").write_text(json.dumps(results, indent=1), encoding="utf-8")
    (options.output / "table.md").write_text(table(results), encoding="utf-8")
    plots.draw(results, options.output)
    return results


def _rows(trial: Trial, outcomes: list[Outcome]) -> Iterator[Results]:
    """The trial's row, then its variants', whose names follow the last setting."""
    yield _row(trial, outcomes)
    *_, (last, value) = trial.setting.items()
    for n, (name, _) in enumerate(outcomes[0].variants):
        row = _row(trial, [outcome.variants[n][1] for outcome in outcomes])
        yield row | {"setting": trial.setting | {last: f"{value} {name}"}}


def _row(trial: Trial, outcomes: list[Outcome]) -> Results:
    truths = [trial.labels[test] for _, test in trial.folds]
    folds = [
        metrics.measure(truth, outcome.scores)
        | {"training_accuracy": 100 * outcome.training_accuracy}
        for truth, outcome in zip(truths, outcomes, strict=True)
    ]
    pooled = np.concatenate(truths), np.concatenate([outcome.scores for outcome in outcomes])
    by_metric = {name: np.round([fold[name] for fold in folds], 2) for name in folds[0]}
    row = {
        "setting": trial.setting,
        "published": trial.published,
        "ours": {name: round(values.mean(), 2) for name, values in by_metric.items()},
        "deviation": {name: round(values.std(), 2) for name, values in by_metric.items()},
        "folds": {name: values.tolist() for name, values in by_metric.items()},
        "stand_ins": [stand_in.used for stand_in in trial.stand_ins],
        "classes": list(trial.classes),
        "multilabel": trial.labels.ndim == 2,
        "confusion": metrics.confusion(*pooled),
        "roc": metrics.roc(*pooled),
        "curves": [outcome.curve for outcome in outcomes],
    }
    if (scores := outcomes[0].unlabelled_scores) is not None:
        counts = np.bincount(metrics.decide(scores, trial.labels), minlength=len(trial.classes))
        row["counts"] = dict(zip(trial.classes, counts.tolist(), strict=True))
    return row


def table(results: Results) -> str:
    """Markdown: each published figure beside ours, and the stand-ins behind each row."""
    rows, stand_ins = results["rows"], results["stand_ins"]
    marks = {stand_in["used"]: f"[{n}]" for n, stand_in in enumerate(stand_ins, 1)}
    lines = []
    for row in rows:
        cells = dict(row["setting"])
        for name in results["metrics"]:
            if any(name in other["published"] for other in rows):
                cells[f"{name}, paper"] = row["published"].get(name, "")
            spread = f" ± {row['deviation'][name]:.1f}" if len(row["curves"]) > 1 else ""
            cells[f"{name}, ours"] = f"{row['ours'][name]:.1f}{spread}"
        if marks:
            cells["stand-ins"] = " ".join(marks[used] for used in row["stand_ins"])
        lines.append(cells)

    parts = [f"# {results['recipe']}"]
    if results["quick"]:
        parts.append("A quick run on a small sample: its figures do not test the paper's.")
    if results["data"]:
        parts.append(f"Run on {results['data']}. The paper's figures are from its own data.")
    parts.append(_markdown(lines))
    parts += [f"{marks[s['used']]} {s['used']}, in place of {s['wanted']}." for s in stand_ins]
    if counted := [row["setting"] | row["counts"] for row in rows if "counts" in row]:
        parts += ["Unlabelled comments by predicted class:", _markdown(counted)]
    parts.append("\n".join(f"- {_plain(name)}: {v}" for name, v in results["facts"].items()))
    return "\n\n".join(parts) + "\n"


def _markdown(rows: list[dict[str, Any]]) -> str:
    lines = [[_plain(name) for name in rows[0]], *([str(c) for c in r.values()] for r in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(
        f"| {' | '.join(map(str.ljust, line, widths, strict=True))} |" for line in lines
    )


def _plain(name: str) -> str:
    return name.replace("_", " ")
