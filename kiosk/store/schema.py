"""The database's tables, as migrations. A released migration never changes: add another."""

from sqlite_utils import Database, Migrations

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
