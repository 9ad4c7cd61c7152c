"""Pose packs: templates in a JSON file, to carry from one kiosk to another."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from kiosk.content.format_1 import upgrade_template
from kiosk.errors import KioskError, first_validation_error
from poses.authoring.editing import RefusedEdit, require_sound
from poses.template import FrozenModel, Template

MAX_BYTES = 5_000_000
MAX_POSES = 300


class _Pack(FrozenModel):
    format: Literal["yoga-kiosk pose pack"]
    format_version: Literal[1, 2]
    templates: Annotated[tuple[Template, ...], Field(max_length=MAX_POSES)]


def write_pack(path: Path, templates: Sequence[Template]) -> None:
    """Write templates to a new pose pack. It never replaces a file."""
    if len(templates) > MAX_POSES:
        raise KioskError(f"A pose pack may hold {MAX_POSES} poses, and these are {len(templates)}. Name fewer.")
    pack = _Pack(format="yoga-kiosk pose pack", format_version=2, templates=tuple(templates))
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(pack.model_dump_json())
    except FileExistsError as error:
        raise KioskError(f"{path} already exists. Choose a new name for the pack.") from error


def read_pack(path: Path) -> tuple[Template, ...]:
    """Read all of a pack's templates, or raise. They must meet the same rules as an instructor's own."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise KioskError(f"{path}: a pose pack may be at most {MAX_BYTES // 10**6} MB. Export fewer poses at a time.")
    try:
        pack = _Pack.model_validate_json(content.decode("utf-8-sig", errors="strict"))
        templates = tuple(map(_upgraded, pack.templates)) if pack.format_version == 1 else pack.templates
    except UnicodeDecodeError as error:
        raise KioskError(f"{path}: this is not a pose pack in UTF-8. Export it again.") from error
    except ValidationError as error:
        raise KioskError(
            f"{path}: this is not a pose pack that this release reads ({first_validation_error(error)}). "
            "Export it again, or update the kiosk."
        ) from error
    for template in templates:
        try:
            require_sound(template)
        except RefusedEdit as refusal:
            raise KioskError(f"{path}: nothing was imported. In {template.pose.slug}, {refusal}.") from refusal
    return templates


def _upgraded(template: Template) -> Template:
    """Upgrade a template of format 1.

    That format does not mark an unedited starter, but one is always a pose's first version.
    """
    return Template.model_validate(
        upgrade_template(template.model_dump()) | {"shipped": template.starter and template.version == 1}
    )
