"""Previews and applies the import of a member file. An import never implies consent, and never deletes anyone."""

from collections import defaultdict
from dataclasses import dataclass, field

from kiosk.staff.member_file import MemberFile, Problem, Row
from kiosk.store.members import Member, Members
from kiosk.store.store import Store
from kiosk.system.typed_text import searchable, without_leading_zeros


@dataclass
class Changes:
    columns: str
    problems: list[Problem]
    new: list[Row] = field(default_factory=list)
    renamed: list[tuple[Member, Row]] = field(default_factory=list)
    erased: list[Row] = field(default_factory=list)  # left out, because they asked to be forgotten
    unchanged: int = 0

    @property
    def counts(self) -> str:
        left_out = f", {len(self.erased)} left out as erased" if self.erased else ""
        bad = f", {len(self.problems)} bad row{'s' if len(self.problems) > 1 else ''}" if self.problems else ""
        return f"{len(self.new)} new, {len(self.renamed)} renamed, {self.unchanged} unchanged{left_out}{bad}"


def preview(store: Store, file: MemberFile) -> Changes:
    members, changes = store.members, Changes(file.columns, list(file.problems))
    is_erased = store.erasures.erased_numbers()
    known, listed = defaultdict(list), defaultdict(list)
    for member in members.search():
        known[without_leading_zeros(member.number)].append(member)
    for row in file.rows:
        listed[row.number.upper()].append(row)
    for number, (row, *repeats) in listed.items():
        alike = known.get(without_leading_zeros(number), [])
        same = next((each for each in alike if each.number.upper() == number), None)
        # One whose leading zeros a spreadsheet has dropped is still that member, unless the file has them as well.
        twins = [each for each in alike if each.number.upper() not in listed]
        was_erased = is_erased(number)
        if clash := next((each for each in repeats if searchable(each.name) != searchable(row.name)), None):
            changes.problems.append(
                Problem(clash.line, f"Line {row.line} gives {row.number} another name, so neither was taken.")
            )
        elif same and same.name != row.name and was_erased:  # the file may be from before the number was given anew
            changes.erased.append(row)
        elif same and same.name != row.name and _may_be_someone_else(members, same, row):
            reason = f"{row.number} has records here under another name. Rename or erase that member first."
            changes.problems.append(Problem(row.line, reason))
        elif same and same.name != row.name:
            changes.renamed.append((same, row))
        elif same or any(searchable(twin.name) == searchable(row.name) for twin in twins):
            changes.unchanged += 1
        elif was_erased:
            changes.erased.append(row)
        elif twins:
            reason = f"{row.number} has another name than {twins[0].number}. Has the file lost its leading zeros?"
            changes.problems.append(Problem(row.line, reason))
        else:
            changes.new.append(row)
    changes.problems.sort()
    return changes


def import_members(store: Store, file: MemberFile, actor: str) -> Changes:
    """Add and rename members from the file's good rows, in one transaction."""
    members = store.members
    with store.transaction():
        changes = preview(store, file)
        members.add_all((row.number, row.name) for row in changes.new)
        for member, row in changes.renamed:
            members.set_name(member, row.name)
        if changes.new or changes.renamed:
            store.audit.add(actor, f"Imported members: {changes.counts}.")
    return changes


def _may_be_someone_else(members: Members, member: Member, row: Row) -> bool:
    """Whether renaming `member` could hand their records to another person.

    A gym may give an old number to a new member, who must not inherit its history, PIN or consent.
    """
    words, others = (sorted(searchable(name).replace(",", " ").split()) for name in (member.name, row.name))
    adds_words = len(words) > 1 and set(words) <= set(others)
    return not (words == others or adds_words) and (member.consented or member.has_pin or members.has_history(member))
