"""`evaluate`: how well poses are recognised in labelled photos."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.options_and_output import AsJson, has_extra, print_json, print_table, require_extra
from kiosk.cli.progress_bar import with_progress
from kiosk.cli.train import track_labelled_files

if TYPE_CHECKING:
    from kiosk.training.evaluation import Answer


def evaluate(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Labelled photos that the networks were not trained on.")
    ],
    baseline: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Training photos, to fit a k-NN on and compare.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="Where the two pictures go.")] = Path("evaluation"),
    as_json: AsJson = False,
) -> None:
    """Measure recognition on photos with the starter templates, and draw the confusion matrix and PartAtt's weights."""
    if baseline:
        require_extra("train")
    from kiosk.content.starters import starter_templates
    from kiosk.pipeline import make_namer
    from kiosk.training import evaluation
    from kiosk.training.heat_map import draw_heat_map
    from kiosk.training.labelled_files import list_files
    from poses.families import FAMILIES

    files, namer = list_files(folder), make_namer(starter_templates())
    out.mkdir(parents=True, exist_ok=True)
    answers = [evaluation.answer(file, namer) for file in with_progress(files, "Analysing")]
    columns = {"kiosk": evaluation.metrics(answers) | evaluation.kiosk_metrics(answers)}
    if baseline:
        columns |= {name: evaluation.metrics(votes) for name, votes in _baselines(answers, baseline).items()}
    confusion = evaluation.confusion(answers)
    rates = {
        name: [None if value != value else value for value in values.tolist()]
        for name, values in confusion.rates().items()
    }
    draw_heat_map(
        out / "confusion.png",
        "True family (rows) against the answer (columns)",
        FAMILIES,
        [*FAMILIES, "nobody found"],
        confusion.counts,
        "d",
    )
    if not has_extra("train"):
        print("PartAtt's weights are drawn only where the `train` extra is installed.", file=sys.stderr)
    elif any(each.skeleton and each.truth.family for each in answers):
        from gcn.graph import PARTS
        from kiosk.training.attention import attention_by_family

        draw_heat_map(
            out / "attention.png",
            "PartAtt's mean weight on each body part",
            FAMILIES,
            PARTS,
            attention_by_family(answers),
            ".1%",
        )
    if as_json:
        print_json(
            {"photos": len(files), **columns, "families": FAMILIES, **rates, "confusion": confusion.counts.tolist()}
        )
        return
    print_table(
        [f"{len(files)} photos", *columns],
        ([name, *(_percent(column.get(name)) for column in columns.values())] for name in columns["kiosk"]),
    )
    print()
    print_table(
        ["family", *rates],
        ([family, *(_percent(values[row]) for values in rates.values())] for row, family in enumerate(FAMILIES)),
    )
    print(f"\nThe pictures are in {out}.")


def _baselines(answers: list["Answer"], folder: Path) -> dict[str, list["Answer"]]:
    """Answers from a k-NN on the training photos, and from one that adds the simulated frames in `train`'s cache."""
    import numpy as np

    from kiosk.content.assets import stances
    from kiosk.training.knn_baseline import nearest_neighbour_answers
    from kiosk.training.resgcn_examples import is_usable_in_colour
    from kiosk.training.sample_cache import load_shards, shards_folder

    rows = [(joints[0], pose, family) for joints, pose, family in track_labelled_files([folder])]
    pools = {"k-NN": rows}
    if shards := sorted(shards_folder().glob("*.npz")):
        samples = load_shards(shards, ("slug", "is_pictured", "present", "quality", "damage", "colour_joints"))
        usable = is_usable_in_colour(samples)
        simulated = zip(samples["colour_joints"][usable], samples["slug"][usable].tolist(), strict=True)
        pools["k-NN with simulated"] = rows + [(joints, slug, stances()[slug].family) for joints, slug in simulated]
    return {
        name: nearest_neighbour_answers(
            answers, np.array([row[0] for row in pool]), [row[1] for row in pool], [row[2] for row in pool]
        )
        for name, pool in pools.items()
    }


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
