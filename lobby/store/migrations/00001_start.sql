-- SQLite and PostgreSQL both run this file. Once released it never changes: add another.
-- Columns that end in _ms hold milliseconds, since 1970 where they are a time.

-- +goose Up
CREATE TABLE counters (
    name  TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);

CREATE TABLE secrets (
    name  TEXT PRIMARY KEY,
    value BYTEA NOT NULL
);

CREATE TABLE profiles (
    id         BIGINT PRIMARY KEY,
    name       TEXT NOT NULL,
    folded     TEXT NOT NULL UNIQUE,
    colour     TEXT NOT NULL DEFAULT '',
    settings   TEXT NOT NULL DEFAULT '{}',
    created_ms BIGINT NOT NULL,
    points     BIGINT NOT NULL DEFAULT 0,
    gold       BIGINT NOT NULL DEFAULT 0 CHECK (gold >= 0),
    rating     BIGINT NOT NULL,
    ladder     BIGINT NOT NULL DEFAULT 0,
    wins       BIGINT NOT NULL DEFAULT 0,
    losses     BIGINT NOT NULL DEFAULT 0,
    draws      BIGINT NOT NULL DEFAULT 0,
    paid       BIGINT NOT NULL DEFAULT 0,
    rated      BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX profiles_by_points ON profiles (points DESC, id);

CREATE TABLE profile_keys (
    fingerprint TEXT PRIMARY KEY,
    profile     BIGINT NOT NULL REFERENCES profiles ON DELETE CASCADE,
    added_ms    BIGINT NOT NULL
);
CREATE INDEX profile_keys_by_profile ON profile_keys (profile);

CREATE TABLE link_codes (
    profile   BIGINT PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    code_hash TEXT NOT NULL UNIQUE,
    until_ms  BIGINT NOT NULL
);

CREATE TABLE medals (
    profile BIGINT NOT NULL REFERENCES profiles ON DELETE CASCADE,
    medal   TEXT NOT NULL,
    won_ms  BIGINT NOT NULL,
    PRIMARY KEY (profile, medal)
);

CREATE TABLE looks (
    profile  BIGINT NOT NULL REFERENCES profiles ON DELETE CASCADE,
    look     TEXT NOT NULL,
    slot     TEXT NOT NULL,
    until_ms BIGINT NOT NULL,
    worn     BOOLEAN NOT NULL,
    PRIMARY KEY (profile, look)
);

CREATE TABLE days (
    profile      BIGINT NOT NULL REFERENCES profiles ON DELETE CASCADE,
    start_ms     BIGINT NOT NULL,
    task         BIGINT NOT NULL,
    private_paid BIGINT NOT NULL,
    PRIMARY KEY (profile, start_ms)
);

CREATE TABLE results (
    id          TEXT PRIMARY KEY,
    mode        TEXT NOT NULL,
    public      BOOLEAN NOT NULL,
    ladder      BIGINT NOT NULL,
    chosen_seed BOOLEAN NOT NULL,
    ended_ms    BIGINT NOT NULL,
    length_ms   BIGINT NOT NULL
);

CREATE TABLE result_players (
    result   TEXT NOT NULL REFERENCES results ON DELETE CASCADE,
    seat     BIGINT NOT NULL,
    profile  BIGINT REFERENCES profiles ON DELETE CASCADE,
    ended_ms BIGINT NOT NULL,
    player   TEXT NOT NULL, -- JSON, without a person's name
    reward   TEXT NOT NULL, -- JSON; null for a seat that has none
    PRIMARY KEY (result, seat)
);
CREATE INDEX result_players_by_profile ON result_players (profile, ended_ms);

-- A day or a week in which somebody scored.
CREATE TABLE periods (
    board    TEXT NOT NULL,
    start_ms BIGINT NOT NULL,
    end_ms   BIGINT NOT NULL,
    settled  BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (board, start_ms)
);

CREATE TABLE scores (
    profile  BIGINT NOT NULL REFERENCES profiles ON DELETE CASCADE,
    board    TEXT NOT NULL,
    start_ms BIGINT NOT NULL,
    points   BIGINT NOT NULL,
    last_ms  BIGINT NOT NULL,
    PRIMARY KEY (profile, board, start_ms)
);
CREATE INDEX scores_by_place ON scores (board, start_ms, points DESC, last_ms, profile);

CREATE TABLE prizes (
    profile  BIGINT NOT NULL REFERENCES profiles ON DELETE CASCADE,
    board    TEXT NOT NULL,
    start_ms BIGINT NOT NULL,
    place    BIGINT NOT NULL,
    gold     BIGINT NOT NULL,
    PRIMARY KEY (profile, board, start_ms)
);

CREATE TABLE sanctions (
    kind     TEXT NOT NULL,
    target   TEXT NOT NULL,
    name     TEXT NOT NULL,
    reason   TEXT NOT NULL,
    admin    TEXT NOT NULL,
    since_ms BIGINT NOT NULL,
    until_ms BIGINT NOT NULL, -- 0: for good
    PRIMARY KEY (kind, target)
);

CREATE TABLE admin_actions (
    id     BIGINT PRIMARY KEY,
    at_ms  BIGINT NOT NULL,
    admin  TEXT NOT NULL,
    action TEXT NOT NULL,
    target TEXT NOT NULL,
    detail TEXT NOT NULL
);

CREATE TABLE nodes (
    id       TEXT PRIMARY KEY,
    relay    TEXT NOT NULL,
    load     BIGINT NOT NULL,
    draining BOOLEAN NOT NULL,
    until_ms BIGINT NOT NULL
);

CREATE TABLE rooms (
    code     TEXT PRIMARY KEY,
    node     TEXT NOT NULL, -- empty once released
    fence    BIGINT NOT NULL,
    until_ms BIGINT NOT NULL,
    listing  BYTEA
);

-- Apart from rooms, so that renewing a lease does not rewrite the state.
CREATE TABLE checkpoints (
    room  TEXT PRIMARY KEY REFERENCES rooms ON DELETE CASCADE,
    state BYTEA NOT NULL
);

CREATE TABLE damaged_checkpoints (
    id    BIGINT PRIMARY KEY,
    room  TEXT NOT NULL,
    cause TEXT NOT NULL,
    state BYTEA
);

CREATE TABLE seats (
    room   TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    holder TEXT NOT NULL, -- a profile's number, or the hash of a guest's resume code
    PRIMARY KEY (room, holder)
);
CREATE INDEX seats_by_holder ON seats (holder);

CREATE TABLE replays (
    id        TEXT PRIMARY KEY,
    room      TEXT REFERENCES rooms ON DELETE CASCADE, -- null once finished, so that it outlives the room
    mode      TEXT NOT NULL DEFAULT '',
    public    BOOLEAN NOT NULL DEFAULT FALSE,
    ended_ms  BIGINT NOT NULL DEFAULT 0,
    length_ms BIGINT NOT NULL DEFAULT 0,
    bytes     BIGINT NOT NULL DEFAULT 0,
    players   TEXT NOT NULL DEFAULT '[]',
    damage    TEXT NOT NULL DEFAULT '' -- why it was set aside
);
CREATE INDEX replays_by_room ON replays (room, ended_ms, id);

CREATE TABLE replay_players (
    replay  TEXT NOT NULL REFERENCES replays ON DELETE CASCADE,
    profile BIGINT NOT NULL REFERENCES profiles ON DELETE CASCADE,
    PRIMARY KEY (replay, profile)
);
CREATE INDEX replay_players_by_profile ON replay_players (profile);

CREATE TABLE replay_segments (
    replay     TEXT NOT NULL REFERENCES replays ON DELETE CASCADE,
    first_tick BIGINT NOT NULL,
    last_tick  BIGINT NOT NULL,
    data       BYTEA NOT NULL,
    PRIMARY KEY (replay, first_tick)
);
