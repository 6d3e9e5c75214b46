from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from samehand.cli import options
from samehand.cli.options import tasks as task
from samehand.cli.options.delta import ComponentsOption, FrequenciesOption, LoadingsOption, with_delta
from samehand.cli.terminal import notes, showing_progress
from samehand.errors import SamehandError
from samehand.files import Columns, read_collection, write_table

if TYPE_CHECKING:
    from samehand.stylometry import DeltaSettings


@options.with_columns("text", "document")
@with_delta(trees=True)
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
    frequencies: FrequenciesOption = None,
    pca: ComponentsOption = None,
    loadings: LoadingsOption = None,
    as_json: options.JsonOption = False,
    *,
    delta: DeltaSettings | None,
    columns: Columns,
) -> None:
    """Group TEXTS by author, without being told how many authors there are."""
    from samehand.tasks.clustering import cluster as clustering
    from samehand.verifier.storage import model_files

    if recipe not in (None, "delta"):
        raise SamehandError(f"cluster has no recipe {recipe!r}.\nChoose delta, or leave --recipe out.")
    read = read_collection(texts, columns=columns)
    notes(read.notes)
    printed = task.check_outputs(
        [texts, *read.sources, *model_files(model)],
        as_json=as_json,
        tables=[output, distances, edges, frequencies, loadings],
        pictures=[picture, map_picture, pca],
        others=[html, newick],
    )
    result: Any
    with showing_progress() as progress:
        if delta:
            from samehand.stylometry import delta_cluster

            result = delta_cluster(read, delta, model=model, progress=progress)
        else:
            result = clustering.cluster(read, model=model, progress=progress)
    result = task.with_left_out(result, [read], in_words=not (as_json or printed))

    for path, make in (output, result.table), (distances, result.distance_table), (edges, result.edges):
        if path:
            write_table(path, make())
    if frequencies:
        write_table(frequencies, result.frequency_table())
    if loadings:
        write_table(loadings, result.components.table())
    if html or newick or picture or map_picture or pca:
        from samehand.reports.clustering import clustering_page, map_figure, tree_figure
        from samehand.reports.page import write_page
        from samehand.reports.plotting.figures import save_figure
        from samehand.reports.stylometry import components_figure

        if newick:
            write_page(newick, result.newick())
        if html:
            write_page(html, clustering_page(result))
        for path, draw in (picture, tree_figure), (map_picture, map_figure):
            if path:
                save_figure(draw(result), path)
        if pca:
            save_figure(components_figure(result), pca)
    task.show(result, as_json=as_json, printed=printed)
