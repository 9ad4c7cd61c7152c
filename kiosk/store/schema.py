"""The database's tables, as migrations. A released migration never changes: add another."""

import json

from sqlite_utils import Database, Migrations

from kiosk.content.format_1 import probe_of_cue, upgrade_template

migrations = Migrations("yoga-kiosk")


@migrations()
def templates_and_history(db: Database) -> None:
    """Ids are UUIDs, so that several kiosks' rows can be joined. Times of day are ISO 8601 in UTC."""
    for statement in (
        """create table templates (
            id text primary key, pose text not null, version integer not null, created text not null,
            content text not null, unique (pose, version))""",
        """create table publications (
            id text primary key, template text not null references templates, published text not null)""",
        "create table sessions (id text primary key, member text, started text not null)",
        "create index sessions_by_start on sessions (started)",
        """create table holds (
            id text primary key, session text not null references sessions on delete cascade,
            start_s real not null, end_s real not null, family text not null, side text, score real,
            part_scores text not null, range_percent real, steadiness real, template text references templates)""",
        "create index holds_by_session on holds (session, start_s)",
        """create table cues (
            id text primary key, hold text not null references holds on delete cascade, time_s real not null,
            check_name text not null, text text not null, measured_deg real not null, target_deg real not null,
            limit_deg real not null, joints text not null)""",
        "create index cues_by_hold on cues (hold, time_s)",
    ):
        db.execute(statement)


@migrations()
def members_and_staff(db: Database) -> None:
    """Holds and cues repeat their session's start and their pose, so that a staff page reads one index."""
    for statement in (
        """create table members (
            id text primary key, number text not null unique collate nocase, name text not null,
            search_name text not null, created text not null, level integer not null default 1, pin_hash text,
            consented text, cautions text, hide_scores integer not null default 0)""",
        "create index members_by_name on members (search_name)",
        "create index members_by_bare_number on members (ltrim(upper(number), '0'))",
        """create table staff (
            id text primary key, name text not null, search_name text not null unique, role text not null,
            password_hash text not null, pin_hash text)""",
        "create table attempts (id text primary key, subject text not null, made text not null)",
        """create table erasures (
            id text primary key, member text not null, number_digest text not null, bare_digest text not null,
            erased text not null, purged integer not null default 0)""",
        "create table audit (id text primary key, done text not null, actor text not null, action text not null)",
        "create index audit_by_time on audit (done)",
        "create table settings (name text primary key, value text not null)",
        "insert into settings values ('kiosk_id', lower(hex(randomblob(4))))",
        """create table flows (
            id text primary key, slug text not null unique, content text, position integer not null,
            hidden integer not null)""",
        "alter table publications add column publisher text",
        "alter table sessions add column flow text",
        "alter table sessions add column left_at text",
        "alter table sessions add column seconds real not null default 0",
        "alter table sessions add column effort integer",
        "update sessions set seconds = coalesce((select max(end_s) from holds where session = sessions.id), 0)",
        "drop index sessions_by_start",
        "create index sessions_by_start on sessions (started, id, member, seconds, flow, left_at)",
        "create index sessions_by_member on sessions (member, started)",
        "alter table holds add column started text",
        "alter table holds add column pose text",
        """update holds set started = (select started from sessions where id = session),
            pose = (select pose from templates where id = template)""",
        "create index holds_by_start on holds (started, pose, score)",
        "create index holds_by_pose on holds (pose, started, session, family)",
        "create index holds_by_family on holds (family, started, session)",
        "alter table cues add column started text",
        "alter table cues add column pose text",
        "alter table cues add column flagged_by text",
        "update cues set (started, pose) = (select started, pose from holds where id = hold)",
        "create index cues_by_start on cues (started, pose, check_name)",
        "create index flagged_cues on cues (started) where flagged_by is not null",
    ):
        db.execute(statement)


@migrations()
def unseen_holds_and_start_codes(db: Database) -> None:
    """A stored hold with no score and no steadiness was only timed, and a starter's first version came unedited."""
    for statement in (
        "alter table holds add column seen integer not null default 1",
        "update holds set seen = 0 where pose is not null and score is null and steadiness is null",
        "drop index holds_by_start",
        "create index holds_by_start on holds (started, pose, score, seen)",
        "alter table templates add column shipped integer not null default 0",
        "update templates set shipped = 1 where version = 1 and json_extract(content, '$.starter')",
        "alter table members add column start_code_given text",
    ):
        db.execute(statement)


@migrations()
def sentences_as_data(db: Database) -> None:
    """Templates get slots and arrows. Each cue gets its probe, which until now only its words could tell."""
    db.execute("alter table cues add column probe text")
    db.execute("create temporary table probes (template, side, check_name, text, joints, probe)")
    kinds = db.execute(
        "select distinct template, side, check_name, text, joints from cues join holds on holds.id = hold"
    ).fetchall()
    contents = {key: json.loads(content) for key, content in db.execute("select id, content from templates")}
    db.conn.executemany(
        "insert into probes (template, side, check_name, text, joints, probe) values (?, ?, ?, ?, ?, ?)",
        [(key, *cue, probe_of_cue(contents[key], *cue)) for key, *cue in kinds if key],
    )
    db.execute("create index probes_by_cue on probes (template, text)")
    db.execute(
        """update cues set probe = (select probe from holds join probes using (template) where holds.id = cues.hold
        and (probes.side, probes.check_name, probes.text, probes.joints)
            is (holds.side, cues.check_name, cues.text, cues.joints))"""
    )
    db.execute("drop table probes")
    upgraded = [(json.dumps(upgrade_template(content)), key) for key, content in contents.items()]
    db.conn.executemany("update templates set content = ? where id = ?", upgraded)


@migrations()
def what_was_seen_and_asked(db: Database) -> None:
    """A hold says what its score leaves out and which grading made it, and a member which checklist they answered.

    The defaults describe the rows that exist, so none is rewritten.
    """
    for statement in (
        "alter table holds add column unchecked text not null default ''",
        "alter table holds add column partly_seen text not null default ''",
        "alter table holds add column grading integer not null default 1",
        "alter table members add column checklist integer not null default 1",
    ):
        db.execute(statement)


@migrations()
def teacher_and_talk(db: Database) -> None:
    """A member's choice of teacher, and of how much is said. Each is null until they choose."""
    for column in ("teacher", "talk"):
        db.execute(f"alter table members add column {column} text")
