"""`tirai reproduce`: rerun a paper's experiment, and set its figures beside ours."""

from pathlib import Path
from typing import Annotated

import typer

from tirai.errors import TiraiError
from tirai_training.recipes import RECIPES

app = typer.Typer()


@app.command()
def reproduce(
    name: Annotated[str | None, typer.Argument(help="The recipe; see --list.")] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            file_okay=False,
            help="The folder for the results. A run that was cut off resumes from it.",
            show_default="results/NAME",
        ),
    ] = None,
    list_: Annotated[bool, typer.Option("--list", help="Name the recipes and exit.")] = False,
    quick: Annotated[
        bool, typer.Option("--quick", help="A small run of under a minute; downloads nothing.")
    ] = False,
    data: Annotated[
        Path | None,
        typer.Option(help="Your own file, labelled for hate, in place of the paper's data."),
    ] = None,
    column: Annotated[str | None, typer.Option(help="The text column of --data.")] = None,
    label: Annotated[
        str | None, typer.Option(help="`hate`, if --data has one `label` column of 1 and 0.")
    ] = None,
    vectors: Annotated[
        str | None,
        typer.Option(help="fastText vectors: a hub name, a .bin file, or `corpora` to learn them."),
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(help="The BERT model of semantic-expansion: a hub name or folder.")
    ] = None,
    translators: Annotated[
        str | None,
        typer.Option(help="Models for back-translation, as THERE,BACK; or `none` to skip it."),
    ] = None,
    kateglo: Annotated[
        bool, typer.Option("--kateglo", help="Ask kateglo.org for synonyms. It sees every word.")
    ] = False,
    seed: Annotated[
        int, typer.Option(min=0, max=2**31, help="Seeds the folds, samplers and networks.")
    ] = 0,
    jobs: Annotated[int, typer.Option(min=1, help="How many folds run at once.")] = 1,
) -> None:
    """Rerun a paper's experiment. Writes results.json, table.md and plots, and prints the table."""
    if list_:
        for recipe, summary in RECIPES.items():
            print(f"{recipe:21}{summary}")
        return
    if name is None or name not in RECIPES:
        fault = f"There is no recipe {name!r}" if name else "Name a recipe"
        raise TiraiError(f"{fault}. The recipes are {', '.join(RECIPES)}.")

    from tirai_training.recipes import report
    from tirai_training.recipes.experiment import Options

    options = Options(
        output=output or Path("results", name),
        quick=quick,
        seed=seed,
        jobs=jobs,
        data=data,
        column=column,
        label=label,
        vectors=vectors,
        encoder=encoder,
        translators=translators,
        kateglo=kateglo,
    )
    print(report.table(report.reproduce(name, options)), end="")
    typer.echo(f"The results and plots are in {options.output}.", err=True)
