"""`tirai classify`: judge one comment, standard input or a file."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tirai.errors import TiraiError
from tirai.verdict import LABELS, Sensitivity

app = typer.Typer()

BATCH = 8192
Format = Literal["text", "jsonl", "json", "csv", "tsv", "xlsx"]


@app.command()
def classify(
    file: Annotated[
        str | None,
        typer.Argument(help="CSV, TSV, xlsx, JSON, JSON Lines or plain text; - is standard input."),
    ] = None,
    text: Annotated[str | None, typer.Option("--text", "-t", help="One comment.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write to this file.")
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            "-f",
            help="Default: by the name of --output; text on a terminal; otherwise jsonl.",
        ),
    ] = None,
    sensitivity: Annotated[Sensitivity, typer.Option(help="How readily to flag.")] = "balanced",
    explain: Annotated[
        bool, typer.Option("--explain", help="Add the words that drove each label.")
    ] = False,
    only_flagged: Annotated[
        bool, typer.Option("--flagged", help="Leave out the clean comments.")
    ] = False,
    column: Annotated[
        str | None, typer.Option(help="The text column's name or number, if it is not found.")
    ] = None,
    header: Annotated[
        bool | None, typer.Option(help="Whether the table has a header, if that is misjudged.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The workbook's sheet to read.")] = None,
    encoding: Annotated[
        str | None, typer.Option(help="For text in neither Unicode nor Windows-1252.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(help="A model from `tirai train`, not the shipped one.")
    ] = None,
) -> None:
    """Judge one comment, standard input or a file. Each row comes out with its verdict."""
    from tirai import files
    from tirai.model import load_model

    if file is None and text is None and not sys.stdin.isatty():
        file = "-"
    if (file is None) == (text is None):
        raise typer.BadParameter('Give a file, - for standard input, or --text "a comment".')
    _check_paths(file, output)
    chosen = _choose_format(format, output)

    with ExitStack() as stack:
        batches: Iterable[tuple[list[dict[str, Any]], list[str]]]
        if file is None:
            table, batches, columns = None, [([{"text": text}], [text or ""])], ["text"]
        else:
            source, name = (sys.stdin.buffer, "standard input") if file == "-" else (file, file)
            opening = files.open_table(source, name, column, header, sheet, encoding)
            table = stack.enter_context(opening)
            table.text_column  # noqa: B018 - fails now, before anything is written
            batches, columns = table.batches_with_texts(BATCH), table.columns
        judge = load_model(model)

        write: Callable[[Iterable[dict[str, Any]]], None] | None = None
        if chosen != "text":
            fields = dict.fromkeys([*files.VERDICT_FIELDS, *(["spans"] if explain else [])])
            keys = list(files.with_verdict(dict.fromkeys(columns), fields))
            known = keys if table is None or table.fixed_columns else None
            target = output or sys.stdout.buffer
            write = stack.enter_context(
                files.open_writer(target, chosen, known, bom=output is not None)
            ).write
        advance = stack.enter_context(_progress(table, output))

        counts: Counter[str] = Counter()
        for rows, texts in batches:
            verdicts = judge.classify(texts, sensitivity, explain=explain)
            flagged = [verdict for verdict in verdicts if verdict.flagged]
            counts.update(label for verdict in flagged for label in verdict.labels)
            counts.update(comments=len(rows), flagged=len(flagged))
            kept = [n for n, verdict in enumerate(verdicts) if verdict.flagged or not only_flagged]
            if write:
                write(files.with_verdict(rows[n], verdicts[n].to_dict()) for n in kept)
            else:
                sys.stdout.writelines(_line(texts[n], verdicts[n].to_dict()) for n in kept)
            sys.stdout.flush()
            advance(counts["comments"])
    if table is not None:
        typer.echo(_summary(counts, output), err=True)


def _check_paths(file: str | None, output: Path | None) -> None:
    if file in (None, "-"):
        return
    path = Path(str(file)).expanduser()
    if not path.suffix and not path.exists():
        raise TiraiError(f"There is no file {file!r}. To judge a comment, give it to --text.")
    if output and output.exists() and path.exists() and output.samefile(path):
        raise TiraiError(f"--output would replace the input, {file}. Give it another name.")


def _choose_format(format: str | None, output: Path | None) -> str:
    from tirai.files import format_of

    if output and format == "text":
        raise TiraiError("--format text is for the terminal. Leave it out, or leave out --output.")
    if format == "xlsx" and not output and sys.stdout.isatty():
        raise TiraiError("A workbook cannot be shown in a terminal. Add --output FILE.xlsx.")
    return format or (format_of(output) if output else "text" if sys.stdout.isatty() else "jsonl")


def _line(text: str, verdict: Mapping[str, Any]) -> str:
    """A verdict for a person to read."""
    said = ", ".join(f"{label} {verdict['scores'][label]:.2f}" for label in verdict["labels"])
    notes = [text[span["start"] : span["end"]] for span in verdict.get("spans", ())]
    line = f"{said or 'clean':<24}  {text}"
    if detail := verdict["detail"]:
        line += f"  [{detail['target']}; {', '.join(detail['categories'])}; {detail['level']}]"
    if notes:
        line += f"  <- {', '.join(dict.fromkeys(notes))}"
    # A comment must not be able to send commands to the terminal.
    shown = "".join(c if c.isprintable() else " " for c in line)
    encoding = sys.stdout.encoding
    return shown.encode(encoding, "replace").decode(encoding) + "\n"


@contextmanager
def _progress(table: Any, output: Path | None) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, where that is a terminal that the rows are not going to."""
    if table is None or not sys.stderr.isatty() or (output is None and sys.stdout.isatty()):
        yield lambda count: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("0 comments", total=None if table.progress is None else 1)
        yield lambda count: bar.update(
            task, completed=table.progress, description=f"{count:,} comments"
        )


def _summary(counts: Counter[str], output: Path | None) -> str:
    total, flagged = counts["comments"], counts["flagged"]
    summary = f"{total:,} comment{'' if total == 1 else 's'}, {flagged:,} flagged"
    if flagged:
        labels = ", ".join(f"{counts[label]:,} {label}" for label in LABELS)
        summary += f" ({flagged / total:.1%}): {labels}"
    return summary + (f". Written to {output}." if output else ".")
