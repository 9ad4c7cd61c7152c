import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from kiosk.screen.theme import BACKGROUND
from kiosk.store.store import open_store
from kiosk.system.colours import legible_on_dark, luminance
from tests.serving import logged_in, post


def picture(size=(1200, 600), ink="white", kind="PNG"):
    image = Image.new("RGBA", size)
    ImageDraw.Draw(image).ellipse((0, 0, *size), ink)
    image.save(file := io.BytesIO(), kind)
    return file.getvalue()


def upload(client, content, **form):
    post(client, "/settings/look", logo=(io.BytesIO(content), "logo.png"), **form)
    return client.get("/settings").text


def studio_of(database):
    with open_store(database) as store:
        return store.library().studio


@given(st.tuples(*[st.integers(0, 255)] * 3))
def test_any_colour_is_made_legible_on_the_screen_and_a_legible_one_is_kept(colour):
    shown = legible_on_dark(colour)
    assert (luminance(shown) + 0.05) / (luminance(BACKGROUND) + 0.05) >= 7
    assert legible_on_dark(shown) == shown


def test_the_look_reaches_the_kiosk_and_stays_text(site, database):
    manager = logged_in(site, "manager")
    page = upload(manager, picture(), name=" Zoë's  <b>Loft ", own_colour="on", colour="#000080")
    studio = studio_of(database)
    assert "lighter shade" in page and "<b>Loft" not in page and studio.name == "Zoë's <b>Loft"
    assert studio.colour[2] > studio.colour[0] > 100 and Image.open(io.BytesIO(studio.logo)).size == (512, 256)
    post(manager, "/settings/look", name="Loft", colour="#000080")
    assert (studio_of(database).logo, studio_of(database).colour) == (studio.logo, None)
    post(manager, "/settings/look", no_logo="on")
    assert manager.get("/settings/logo.png").status_code == 404
    assert post(logged_in(site, "instructor"), "/settings/look", name="Mine").status_code == 403


def test_a_dark_logo_is_put_on_a_light_plate(site, database):
    upload(logged_in(site, "manager"), picture((300, 300), "black"))
    logo = Image.open(io.BytesIO(studio_of(database).logo))
    assert min(logo.getpixel((30, 30))) > 200 and logo.getpixel((175, 175)) == (0, 0, 0, 255)


def test_a_bad_logo_is_refused_and_changes_nothing(site, database):
    manager = logged_in(site, "manager")
    Image.new("1", (6000, 6000)).save(huge := io.BytesIO(), "PNG")
    for content, reason in [
        (b"<svg onload='alert(1)'/>", "not a whole PNG"),
        (picture()[:900], "not a whole PNG"),
        (picture(kind="GIF"), "not a whole PNG"),
        (picture(ink=(0, 0, 0, 0)), "empty"),
        (huge.getvalue(), "smaller copy"),
        (picture() + bytes(5_000_000), "smaller copy"),
    ]:
        assert reason in upload(manager, content, name="Loft")
    assert (studio_of(database).name, studio_of(database).logo) == ("", None)


@pytest.mark.parametrize(
    ("folder", "said"),
    [
        ("music", "It has 2 tracks."),
        ("music/art", "has no track"),
        ("gone", "no such folder"),
        ("\0", "no such folder"),
    ],
)
def test_a_music_folder_is_kept_only_if_it_has_tracks(site, database, tmp_path, folder, said):
    for name in ("a.MP3", "album/b.ogg", "._a.mp3", ".bin/c.mp3", "art/cover.jpg"):
        (tmp_path / "music" / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / "music" / name).touch()
    manager = logged_in(site, "manager")
    post(manager, "/settings/music", folder=f"{tmp_path}/{folder}", volume="30")
    assert said in manager.get("/settings").text
    assert studio_of(database).music_folder == (tmp_path / "music" if folder == "music" else None)


def test_a_members_choices_are_exported_and_kept_only_with_consent(cli, database):
    with open_store(database) as store:
        member = store.members.require("00001")
        store.members.set_teacher(member, "ada")
        store.members.set_talk(member, "less")
    rows = csv.DictReader(io.StringIO(cli("history", "--csv", "--member", "1").stdout))
    assert {(row["teacher"], row["talk"]) for row in rows} == {("ada", "less")}
    with open_store(database) as store:
        store.members.set_consent(member, False)
        store.members.set_talk(member, "more")
        assert (store.members.require("1").teacher, store.members.require("1").talk) == (None, None)
