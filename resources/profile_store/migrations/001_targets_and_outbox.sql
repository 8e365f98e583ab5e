-- Every table that holds anything of a person references recipients with "on delete cascade".
-- Times are ISO text in UTC, and lists are JSON arrays.
create table recipients (
    user_id text primary key,
    channel text not null,
    address text not null,
    language text,
    time_zone text,
    quiet_from text,
    quiet_until text,
    presets text not null,
    topics text not null,
    muted_topics text not null,
    style text not null,
    paused integer not null
);

create table targets (
    target_id integer primary key autoincrement,
    user_id text not null references recipients on delete cascade,
    pair text not null,
    kind text not null,
    direction text not null,
    level text not null,
    rearm_pct text not null,
    armed integer not null,
    created_at text not null,
    unique (user_id, pair, kind, direction, level)
);

-- How far the targets on each series have been checked.
create table target_progress (
    pair text not null,
    kind text not null,
    checked_until text not null,
    primary key (pair, kind)
);

create table outbox (
    message_id integer primary key autoincrement,
    user_id text not null references recipients on delete cascade,
    channel text not null,
    address text not null,
    key text not null,
    kind text not null,
    topic text not null,
    title text not null,
    text text not null,
    attachments text not null,
    expires_at text,
    queued_at text not null,
    due_at text not null,
    state text not null default 'waiting',
    parts_sent integer not null default 0,
    attempts integer not null default 0,
    error text,
    unique (user_id, key, channel, address)
);

create index outbox_due on outbox (channel, due_at) where state = 'waiting';
