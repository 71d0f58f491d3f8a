"""`tirai train`: adapt the model to your own labels, or rebuild it from the corpora."""

import logging
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tirai.errors import TiraiError

if TYPE_CHECKING:
    from tirai.bundle import Bundle

app = typer.Typer()

ColumnOption = Annotated[
    str | None, typer.Option(help="The text column of --data, if it is not found.")
]
LabelOption = Annotated[
    Literal["hate", "abusive", "gambling"] | None,
    typer.Option(help="What a 1 means, if --data has a single column called label."),
]


@app.command()
def train(
    data: Annotated[
        Path | None,
        typer.Option(help="Your labelled file: adapt the model to it, with no corpora."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The model file to write. Default: a new model.tirai."),
    ] = None,
    model: Annotated[
        Path | None, typer.Option(help="The model to adapt. Default: the model in use.")
    ] = None,
    column: ColumnOption = None,
    label: LabelOption = None,
    oversampler: Annotated[
        Literal["none", "random", "smote", "adasyn"],
        typer.Option(help="Even out flagged and clean comments."),
    ] = "none",
    preprocessing: Annotated[
        str | None, typer.Option(help="Rebuild with slang, stem, or a recipe's preprocessing.")
    ] = None,
    transformer: Annotated[
        str | None,
        typer.Option(help="One more teacher for a rebuild: a hub name, a folder, or none."),
    ] = None,
    own_labels: Annotated[
        bool, typer.Option("--own-labels", help="Learn political slogans as hate, to compare.")
    ] = False,
    quick: Annotated[
        bool, typer.Option("--quick", help="A small rebuild, to try the set-up. Not for use.")
    ] = False,
) -> None:
    """Adapt the model to your labels (--data), or rebuild it from the public corpora."""
    if data and (preprocessing or transformer or own_labels or quick):
        raise typer.BadParameter(
            "--preprocessing, --transformer, --own-labels and --quick do not go with --data."
        )
    if not data and (model or column or label):
        raise typer.BadParameter("--model, --column and --label need --data.")
    target = _writable(output, data)
    progress = logging.getLogger("tirai_training")
    progress.addHandler(logging.StreamHandler())
    if data:
        bundle = _adapt(data, model, column, label, oversampler)
    else:
        progress.setLevel(logging.INFO)
        bundle = _rebuild(oversampler, preprocessing, transformer, own_labels, quick)
    bundle.write(target)
    typer.echo(f"Wrote {bundle.manifest['name']}. To use it, set TIRAI_MODEL={target.resolve()}")


def _writable(output: Path | None, data: Path | None) -> Path:
    """Fails now, not after the training."""
    target = output or Path("model.tirai")
    if output is None and target.exists():
        raise TiraiError(
            f"{target} exists. Choose a name with --output, or give that to replace it."
        )
    if target.is_dir():
        raise TiraiError(f"{target} is a folder. Name a file, such as {target / 'model.tirai'}.")
    if data and target.exists() and target.samefile(data):
        raise TiraiError(f"{target} is your labelled file. Choose another --output.")
    target.parent.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=target.parent).close()
    return target


def _adapt(
    data: Path, model: Path | None, column: str | None, label: str | None, oversampler: str
) -> Bundle:
    from tirai.bundle import Bundle
    from tirai.model import model_path
    from tirai_training import report, user_labels

    examples = user_labels.read(data, column, label)
    typer.echo(f"Learning from {len(examples):,} labelled comments...", err=True)
    from tirai_training.adapt import adapt

    result = adapt(Bundle.read(model_path(model)), examples, oversampler)
    report.show("Before and after", {"Before": result.before, "After": result.after})
    return result.bundle


def _rebuild(
    oversampler: str, preprocessing: str | None, transformer: str | None, own: bool, quick: bool
) -> Bundle:
    from tirai.settings import load_settings
    from tirai_training import mix, plans
    from tirai_training.rebuild import Rebuild

    plan = plans.QUICK if quick else plans.Plan()
    plan = replace(plan, oversampler=oversampler, preprocessing=preprocessing)
    if transformer != "none":
        plan = replace(plan, transformer=transformer)
    examples = mix.build(own)
    if quick:
        examples.train = examples.train[:: plans.QUICK_STEP]
        examples.contrasts = examples.contrasts[:: plans.QUICK_STEP]
    return Rebuild(examples, plan, load_settings().make_home() / "training").model()
