from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from samehand.cli import options
from samehand.cli import task_options as task
from samehand.cli.terminal import notes, showing_progress
from samehand.errors import SamehandError
from samehand.files import Columns, read_collection, write_table


@options.with_columns("text", "document")
def cluster(
    texts: Annotated[Path, Argument(help="A folder or a table of texts.")],
    output: task.TableOutput = None,
    html: task.HtmlOption = None,
    picture: Annotated[Path | None, Option(metavar="FILE", help="Also write the tree: .svg or .png.")] = None,
    map_picture: Annotated[
        Path | None, Option("--map", metavar="FILE", help="Also write the map: .svg or .png.")
    ] = None,
    distances: Annotated[Path | None, Option(metavar="OUT", help="Write the table of distances.")] = None,
    newick: Annotated[Path | None, Option(metavar="FILE", help="Write the tree as Newick.")] = None,
    edges: Annotated[
        Path | None, Option(metavar="OUT", help="Write an edge list for Gephi, as .csv.")
    ] = None,
    model: options.ModelOption = None,
    recipe: Annotated[str | None, Option(metavar="NAME", help="Build the tree by delta.")] = None,
    words: task.WordsOption = None,
    culling: task.CullingOption = None,
    distance: task.DistanceOption = None,
    sample_size: task.SampleOption = None,
    frequencies: task.FrequenciesOption = None,
    as_json: options.JsonOption = False,
    *,
    columns: Columns,
) -> None:
    """Group TEXTS by author, without being told how many authors there are."""
    from samehand.tasks import clustering
    from samehand.tasks.distances import Table
    from samehand.verifier.storage import model_files

    if recipe not in (None, "delta"):
        raise SamehandError(f"cluster has no recipe {recipe!r}.\nChoose delta, or leave --recipe out.")
    delta = task.DeltaSettings.of(recipe, words, culling, distance, sample_size, frequencies)
    read = read_collection(texts, columns=columns)
    notes(read.notes)
    given = delta.sampled(read)
    printed = task.check_outputs(
        [texts, *given.sources, *model_files(model)],
        as_json=as_json,
        tables=[output, distances, edges, frequencies],
        pictures=[picture, map_picture],
        others=[html, newick],
    )
    table = None
    if recipe:
        from samehand.recipes.delta import WordFrequencies, deltas

        counter = WordFrequencies(delta.words, delta.culling).fit(given.texts)
        table = Table(counter.transform(given.texts), partial(deltas, distance=delta.distance), str(delta))
    with showing_progress() as progress:
        result = clustering.cluster(given, model=model, features=table, progress=progress)
    result = task.with_left_out(result, [read], in_words=not (as_json or printed))

    for path, make in (output, result.table), (distances, result.distance_table), (edges, result.edges):
        if path:
            write_table(path, make())
    if frequencies:
        write_table(frequencies, task.frequency_table(counter, given))
    if html or newick or picture or map_picture:
        from samehand.reports.clustering import clustering_page, map_figure, tree_figure
        from samehand.reports.figures import save_figure
        from samehand.reports.page import write_page

        if newick:
            write_page(newick, result.newick())
        if html:
            write_page(html, clustering_page(result))
        for path, draw in (picture, tree_figure), (map_picture, map_figure):
            if path:
                save_figure(draw(result), path)
    task.show(result, as_json=as_json, printed=printed)
