-- Triggers, unlike application code, also cover cascades and the writes of nodes that run the previous release.

-- +goose Up
-- +goose StatementBegin
CREATE TRIGGER add_replay_bytes AFTER INSERT ON replays WHEN NEW.bytes <> 0
BEGIN UPDATE replay_total SET bytes = bytes + NEW.bytes; END;

CREATE TRIGGER change_replay_bytes AFTER UPDATE OF bytes ON replays WHEN NEW.bytes <> OLD.bytes
BEGIN UPDATE replay_total SET bytes = bytes + NEW.bytes - OLD.bytes; END;

CREATE TRIGGER subtract_replay_bytes AFTER DELETE ON replays WHEN OLD.bytes <> 0
BEGIN UPDATE replay_total SET bytes = bytes - OLD.bytes; END;

CREATE TRIGGER copy_replay_end AFTER INSERT ON replay_players WHEN NEW.ended_ms = 0
BEGIN
    UPDATE replay_players SET ended_ms = (SELECT ended_ms FROM replays WHERE id = NEW.replay)
    WHERE replay = NEW.replay AND profile = NEW.profile;
END;
-- +goose StatementEnd
