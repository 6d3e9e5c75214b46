from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from samehand.cli import options
from samehand.cli.terminal import note, showing_progress
from samehand.errors import SamehandError
from samehand.files import Columns
from samehand.files.inputs import display_name
from samehand.files.tables import FORMATS, write_parts


@options.with_columns("text", "document")
def embed(
    texts: Annotated[Path, Argument(help="A folder, a file, a table or a folder of Parquet shards.")],
    output: Annotated[Path, Option("-o", "--output", metavar="OUT", help="A .parquet or .jsonl file.")],
    model: options.ModelOption = None,
    scheduler: options.SchedulerOption = None,
    *,
    columns: Columns,
) -> None:
    """Write each text's style vector."""
    from samehand.batches import parallel_map
    from samehand.files.streams import ReadOptions, as_stream
    from samehand.tasks.embedding import embeddings
    from samehand.verifier.storage import load_model

    if FORMATS.get(output.suffix.lower()) not in ("parquet", "json_lines"):
        raise SamehandError(
            f"{display_name(output)}: only Parquet and JSON Lines hold vectors.\n"
            "End the name with .parquet or .jsonl."
        )
    stream, chosen = as_stream(texts, parallel_map, ReadOptions(columns, on_note=note)), load_model(model)
    with showing_progress() as progress:
        done = embeddings(stream.parts, chosen.extractor, scheduler, progress, note)
        parts: Iterator[dict[str, Any]] = (
            {"document": part.documents, "vector": vectors} for part, vectors in done
        )
        write_parts(output, parts, inputs=[texts, *stream.sources])
    note(f"{output}: written. Model: {chosen.name}.")
