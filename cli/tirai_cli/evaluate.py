"""`tirai evaluate`: measure a model."""

from pathlib import Path
from typing import Annotated

import typer

from tirai.verdict import Sensitivity
from tirai_cli.train import ColumnOption, LabelOption

app = typer.Typer()


@app.command()
def evaluate(
    data: Annotated[
        Path | None, typer.Option(help="Your own labelled file, in place of the public sets.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A folder for results.json and plots.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="Default: the model in use.")] = None,
    sensitivity: Annotated[Sensitivity, typer.Option(help="How readily to flag.")] = "balanced",
    column: ColumnOption = None,
    label: LabelOption = None,
) -> None:
    """Measure a model on the held-out sets, or on your own labelled file."""
    from tirai.model import load_model
    from tirai_training import report, user_labels
    from tirai_training.evaluation import Evaluation

    evaluation = Evaluation(load_model(model), sensitivity)
    if data:
        figures = list(evaluation.labelled(data.name, user_labels.read(data, column, label)))
    else:
        figures = list(evaluation.everything())
    report.show(f"{evaluation.model.name}, {sensitivity}", {"Result": figures})
    if output:
        from tirai_training.plots import write_plots

        output.mkdir(parents=True, exist_ok=True)
        report.write(output / "results.json", evaluation.model.name, sensitivity, figures)
        write_plots(evaluation.curves, output)
        typer.echo(f"The figures and plots are in {output}.", err=True)
