-- What a person chose, beyond the settings in recipients. recipients.style is this style, or else the inferred one.
create table preferences (
    user_id text primary key references recipients on delete cascade,
    purpose text,
    risk_level text,
    threshold_pct text,
    style text,
    privacy_level text not null
);

-- The question of /update_profile that waits for an answer.
create table open_questions (
    user_id text primary key references recipients on delete cascade,
    step text not null,
    asked_at text not null
);

create table feedback (
    user_id text not null references recipients on delete cascade,
    subject text not null,
    kind text not null,
    topic text not null,
    rating text not null,
    given_at text not null,
    primary key (user_id, subject)
);

-- Which command was used or which topic was asked about. Never the words.
create table events (
    event_id integer primary key,
    user_id text not null references recipients on delete cascade,
    action text not null,
    topic text not null,
    happened_at text not null
);

create index events_of_user on events (user_id);

-- Telegram's serial numbers of the updates that were answered, so that a restart answers none twice.
create table answered_updates (
    bot_id integer not null,
    update_id integer not null,
    answered_at text not null,
    primary key (bot_id, update_id)
);
