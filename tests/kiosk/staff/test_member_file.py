import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.errors import KioskError
from kiosk.staff.member_file import MAX_BYTES, read_member_file

PEOPLE = [("00417", "Zoë Müller"), ("12", "Seán O'Neil")]
CLEAN = "Number,Name\n00417,Zoë Müller\n12,Seán O'Neil\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
        ("Members, January\n,\n\n" + CLEAN.replace("\n12", "\n,\nNumber,Name\n12") + ",\n").encode(),
        CLEAN.replace("ë", "e\u0308").replace(" M", "\u00a0 M").encode(),
        "No.,SURNAME,First name,E-mail,Member #\n1,Müller,Zoë,z@example.org,=\"00417\"\n2,O'Neil,Seán,,'12\n".encode(),
        'Full Name;Notes;Membership ID\n Zoë Müller ;"a;\nb";00417\nSeán O\'Neil;;12\n'.encode(),
        "#,Member,Membership Name,Mem No\n1,Zoë Müller,Gold,00417\n2,Seán O'Neil,Gold,12\n".encode(),
        "ID,Name,Contact No,Account No,Family\n00417,Zoë Müller,077,88,Yes\n12,Seán O'Neil,078,89,No\n".encode(),
        "Member No,Full Name,First Name\n00417,Zoë Müller,Zoë\n12,Seán O'Neil,Seán\n".encode(),
        "User ID,Full Name,Surname\n00417,Zoë Müller,Müller\n12,Seán O'Neil,O'Neil\n".encode(),
        "Mitgliedsnummer;Vorname;Name\n00417;Zoë;Müller\n12;Seán;O'Neil\n".encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_members(content):
    file = read_member_file(content)
    assert ([(row.number, row.name) for row in file.rows], file.problems) == (PEOPLE, [])


@given(
    st.text("aeéèëïñöüßøåçÉÑÖ šž’-", min_size=1).map(lambda text: f"A{text}z"),
    st.sampled_from(["utf-8", "cp1252", "utf-16"]),
)
def test_accents_survive_each_way_that_excel_saves_them(name, encoding):
    content = f"Number,Name\r\n1,{name}\r\n".encode(encoding)
    with contextlib.suppress(UnicodeDecodeError):
        name = content.decode().split(",")[-1]  # a few strings of accents are also UTF-8, and nothing can tell
    assert read_member_file(content).rows[0].name == " ".join(name.split())


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",Ann Lee", "number is empty"),
        ("5,", "name is empty"),
        ("4.17E+11,Ann Lee", "rounded"),
        ('"1,204",Ann Lee', "as an amount"),
        ("Total,2", "not a member number"),
        ("2,Total members", "not a name"),
        ("01/02/2027,Printed", "is a date"),
        ("5,Lee, Ann", "more cells"),
        ('5,"Ann "Bee" Lee"', "quotation mark"),
    ],
)
def test_a_bad_row_is_reported_by_line_and_the_rest_are_read(row, cause):
    file = read_member_file(CLEAN.replace("\n12", f"\n\n{row}\n12").encode())
    [(line, reason)] = file.problems
    assert (line, cause in reason, len(file.rows)) == (4, True, 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"PK\x03\x04", "workbook"),
        (b"00417,Ann Lee\n", "No heading"),
        (b"Member No,Member Number,Name\n", "could both be meant"),
        (b"#,Name,Locker No\n", "could both be meant"),
        (b"Ref,First name,Last name\n", '"Member number" was found among'),
        ("No,Name\n1,Zoë Müller\n".encode("mac_roman"), "CSV UTF-8"),
        ("No,Name\n1,Michał Nowak\n".encode("cp1250"), "CSV UTF-8"),
        (b"x" * (MAX_BYTES + 1), "at most 10 MB"),
        (b"Number,Name\n" + b"1,A\n" * 100_001, "at most 100,000 rows"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(content, cause):
    with pytest.raises(KioskError, match=cause):
        read_member_file(content)
