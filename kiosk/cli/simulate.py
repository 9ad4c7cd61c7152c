"""`simulate`: recordings of simulated members."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.options_and_output import require_extra
from kiosk.cli.progress_bar import with_progress
from kiosk.errors import KioskError

app = typer.Typer(no_args_is_help=True, help="Render simulated members. Needs the `sim` extra.")
Out = Annotated[Path, typer.Argument(metavar="FILE", help="Where to write it.")]
# Midway between the mildest and the worst that the networks were trained on.
_DAMAGE_STRENGTH = 0.5


class _Rate(StrEnum):
    LOW = "5"
    MIDDLE = "15"
    FULL = "30"


@app.command()
def recording(
    out: Out,
    poses: Annotated[list[str], typer.Argument(metavar="POSE...", help="The poses to take, in order.")],
    right: Annotated[bool, typer.Option("--right", help="Do them on the right side.")] = False,
    ease: Annotated[float, typer.Option(min=0, max=1, help="From 0, the full pose, to 1, its easier form.")] = 0.0,
    fault: Annotated[str | None, typer.Option(metavar="CHECK", help="A check to fail, such as knee-caves.")] = None,
    fault_deg: Annotated[float, typer.Option(min=-20, max=45, help="How far past that check's limit.")] = 15.0,
    hold: Annotated[float, typer.Option(min=0.1, max=120, help="Seconds in each pose.")] = 5.0,
    move: Annotated[float, typer.Option(min=0, max=10, help="Seconds between poses; 0 starts in the first.")] = 2.0,
    height: Annotated[float | None, typer.Option(min=1.3, max=2.2, help="Metres; otherwise the seed picks.")] = None,
    tilt: Annotated[
        float, typer.Option(min=0, max=20, help="The most that the camera tips and rolls, in degrees.")
    ] = 5.0,
    mirror: Annotated[bool, typer.Option("--mirror", help="Make the back wall a mirror.")] = False,
    bystander: Annotated[bool, typer.Option("--bystander", help="Have someone walk to and fro.")] = False,
    loose: Annotated[bool, typer.Option("--loose", help="Dress the member in loose clothes.")] = False,
    damage: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="Spoil the depth, as leggings or smear do. Repeat it.")
    ] = None,
    drop: Annotated[float, typer.Option(min=0, max=0.5, help="The share of frames that lose a picture.")] = 0.01,
    fps: Annotated[_Rate, typer.Option(help="At 30 a recording takes 25 MB a second.")] = _Rate.MIDDLE,
    seed: Annotated[int, typer.Option(min=0, help="Picks the body, clothes, room and camera.")] = 0,
) -> None:
    """Write a Kinect .mkv, with the true joints beside it in a .truth.jsonl."""
    require_extra("sim")
    import numpy as np

    from kiosk.content.assets import stances
    from kiosk.simulation.attempts import Attempt, named_fault
    from kiosk.simulation.camera import Mount
    from kiosk.simulation.depth_damage import Damage
    from kiosk.simulation.scene import Scene

    if unknown := [slug for slug in poses if slug not in stances()]:
        raise KioskError(f"The simulator has no pose called {unknown[0]!r}. It has: {', '.join(stances())}.")
    if unknown := [kind for kind in damage or () if kind not in list(Damage)]:
        raise KioskError(f"The simulator has no damage called {unknown[0]!r}. It has: {', '.join(Damage)}.")
    attempts = [
        Attempt(
            slug, "right" if right else "left", ease, None, 1.5, named_fault(slug, fault) if fault else None, fault_deg
        )
        for slug in poses
    ]
    mount = Mount.random(np.random.default_rng(seed), tilt)
    scene = Scene.staged(
        attempts,
        seed,
        hold_s=hold,
        move_s=move,
        fps=int(fps),
        height_m=height,
        mount=mount,
        mirror=mirror,
        passer_by=bystander,
        drop_share=drop,
        loose_clothes=loose,
        damage={Damage(kind): _DAMAGE_STRENGTH for kind in damage or ()},
    )
    truth = scene.record(out, iter(with_progress(scene.frames(), "Rendering", len(scene.phases))))
    print(f"Wrote {out} and {truth}")


@app.command()
def sheet(out: Out) -> None:
    """Draw every pose that the simulator knows on one PNG contact sheet."""
    require_extra("sim")
    from kiosk.content.assets import stances
    from kiosk.simulation.contact_sheet import strips, write_sheet

    write_sheet(out, with_progress(strips(stances()), "Rendering", len(stances())))
    print(f"Wrote {out}")


@app.command()
def demo(out: Out) -> None:
    """Render the demo's clip as an MP4."""
    require_extra("sim")
    from kiosk.simulation.demo_clip import demo_scene, write_clip

    scene = demo_scene()
    write_clip(out, with_progress(scene.frames(with_depth=False), "Rendering", len(scene.phases)))
    print(f"Wrote {out}")
