"""Pose packs: templates in a JSON file, to carry from one kiosk to another."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from kiosk.errors import KioskError, first_complaint
from poses.editing import RefusedEdit, require_sound
from poses.template import Record, Template

MAX_BYTES = 5_000_000
MAX_POSES = 300


class _Pack(Record):
    format: Literal["yoga-kiosk pose pack"]
    format_version: Literal[1, 2]
    templates: Annotated[tuple[Template, ...], Field(max_length=MAX_POSES)]


def write_pack(path: Path, templates: Iterable[Template]) -> None:
    """It never replaces a file."""
    pack = _Pack(format="yoga-kiosk pose pack", format_version=2, templates=tuple(templates))
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(pack.model_dump_json())
    except FileExistsError as error:
        raise KioskError(f"{path} already exists. Choose a new name for the pack.") from error


def read_pack(path: Path) -> tuple[Template, ...]:
    """All of its templates, or an error. They meet the same rules as an instructor's own."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise KioskError(f"{path}: a pose pack may be at most {MAX_BYTES // 10**6} MB. Export fewer poses at a time.")
    try:
        pack = _Pack.model_validate_json(content.decode("utf-8-sig", errors="strict"))
    except UnicodeDecodeError as error:
        raise KioskError(f"{path}: this is not a pose pack in UTF-8. Export it again.") from error
    except ValidationError as error:
        raise KioskError(
            f"{path}: this is not a pose pack that this release reads ({first_complaint(error)}). "
            "Export it again, or update the kiosk."
        ) from error
    for template in pack.templates:
        try:
            require_sound(template)
        except RefusedEdit as refusal:
            raise KioskError(f"{path}: nothing was imported. In {template.pose.slug}, {refusal}.") from refusal
    if pack.format_version == 1:  # it does not mark untouched starters, but they are always a pose's first version
        return tuple(each.model_copy(update={"shipped": each.starter and each.version == 1}) for each in pack.templates)
    return pack.templates
