"""The studio's name, logo, colour and music, which managers set under Settings."""

import os
from dataclasses import replace
from pathlib import Path

from flask import Blueprint, Response, abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from kiosk.errors import KioskError
from kiosk.staff.logo import MAX_BYTES, logo_png
from kiosk.staff.pages.context import flash_errors, require_manager, store
from kiosk.store.studio import LONGEST_STUDIO_NAME
from kiosk.system.colours import hex_colour, parse_colour
from kiosk.system.music_files import SUFFIXES, tracks_in
from kiosk.system.typed_text import clean_name, whole_number

pages = Blueprint("studio", __name__, url_prefix="/settings")
pages.before_request(require_manager)


@pages.post("/look")
def set_look() -> ResponseReturnValue:
    form, upload = request.form, request.files.get("logo")
    with flash_errors():
        studio = store().studio()
        logo = logo_png(upload.read(MAX_BYTES + 1)) if upload else None if "no_logo" in form else studio.logo
        colour = "" if "own_colour" not in form else hex_colour(parse_colour(form.get("colour", "")))
        store().set_studio(studio := replace(studio, name=_name(form.get("name", "")), logo=logo, chosen_colour=colour))
        is_lightened = studio.colour and hex_colour(studio.colour) != colour
        flash(f"Saved.{' The kiosk shows a lighter shade, so that it can be read.' if is_lightened else ''}")
    return redirect(url_for("settings.show"))


@pages.get("/logo.png")
def logo() -> Response:
    return Response(store().studio().logo or abort(404, "There is no logo."), mimetype="image/png")


@pages.post("/music")
def set_music() -> ResponseReturnValue:
    with flash_errors():
        typed = request.form.get("folder", "").strip()
        percent = whole_number(request.form.get("volume"), 0, 100, "The volume")
        count = _count_tracks(Path(typed)) if typed else 0
        store().set_studio(
            replace(store().studio(), music_folder=Path(typed) if typed else None, music_percent=percent)
        )
        flash(f"Saved. It has {count:,} track{'' if count == 1 else 's'}." if typed else "Saved. There is no music.")
    return redirect(url_for("settings.show"))


def _name(typed: str) -> str:
    name = clean_name(typed) if typed.strip() else ""
    if len(name) > LONGEST_STUDIO_NAME:
        raise KioskError(f"The studio's name may have {LONGEST_STUDIO_NAME} letters.")
    return name


def _count_tracks(folder: Path) -> int:
    if not (folder.is_absolute() and os.path.isdir(folder)):  # noqa: PTH112 - Path.is_dir raises for an odd name
        raise KioskError("The kiosk's PC has no such folder. Type its whole path, such as /media/music.")
    if not (tracks := tracks_in(folder)):
        raise KioskError(f"{folder} has no track that the kiosk may read. It plays {', '.join(SUFFIXES)} files.")
    return len(tracks)
