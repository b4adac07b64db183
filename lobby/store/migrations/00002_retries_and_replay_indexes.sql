-- Nodes of the previous release keep running on this schema during a rolling upgrade, so it only adds.

-- +goose Up
ALTER TABLE rooms ADD COLUMN claim_token TEXT NOT NULL DEFAULT ''; -- identifies a repeated claim
ALTER TABLE rooms ADD COLUMN save_number BIGINT NOT NULL DEFAULT 0; -- of the newest checkpoint under this fence

ALTER TABLE admin_actions ADD COLUMN token TEXT; -- identifies a repeated insert
CREATE UNIQUE INDEX admin_actions_by_token ON admin_actions (token);

CREATE INDEX finished_replays ON replays (ended_ms, id) WHERE room IS NULL;
CREATE INDEX public_replays ON replays (ended_ms, id) WHERE room IS NULL AND public;
DROP INDEX replays_by_room;
CREATE INDEX unfinished_replays ON replays (room) WHERE room IS NOT NULL;

ALTER TABLE replay_players ADD COLUMN ended_ms BIGINT NOT NULL DEFAULT 0; -- the replay's, set by a trigger
UPDATE replay_players SET ended_ms = (SELECT ended_ms FROM replays WHERE id = replay);
DROP INDEX replay_players_by_profile;
CREATE INDEX replay_players_by_profile ON replay_players (profile, ended_ms, replay);

-- One row: the sum of replays.bytes, maintained by triggers.
CREATE TABLE replay_total (
    bytes BIGINT NOT NULL
);
INSERT INTO replay_total SELECT COALESCE(SUM(bytes), 0) FROM replays;

-- The names of deleted profiles that a replay's segments still hold.
CREATE TABLE replay_redactions (
    replay TEXT NOT NULL REFERENCES replays ON DELETE CASCADE,
    name   TEXT NOT NULL,
    PRIMARY KEY (replay, name)
);
