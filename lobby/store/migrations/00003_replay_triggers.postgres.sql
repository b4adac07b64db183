-- Triggers, unlike application code, also cover cascades and the writes of nodes that run the previous release.

-- +goose Up
-- +goose StatementBegin
CREATE FUNCTION update_replay_total() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    difference BIGINT := 0;
BEGIN
    IF TG_OP <> 'DELETE' THEN
        difference := difference + (SELECT COALESCE(SUM(bytes), 0) FROM new_rows);
    END IF;
    IF TG_OP <> 'INSERT' THEN
        difference := difference - (SELECT COALESCE(SUM(bytes), 0) FROM old_rows);
    END IF;
    UPDATE replay_total SET bytes = bytes + difference WHERE difference <> 0;
    RETURN NULL;
END $$;

CREATE TRIGGER add_replay_bytes AFTER INSERT ON replays REFERENCING NEW TABLE AS new_rows
FOR EACH STATEMENT EXECUTE FUNCTION update_replay_total();

CREATE TRIGGER change_replay_bytes AFTER UPDATE ON replays REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
FOR EACH STATEMENT EXECUTE FUNCTION update_replay_total();

CREATE TRIGGER subtract_replay_bytes AFTER DELETE ON replays REFERENCING OLD TABLE AS old_rows
FOR EACH STATEMENT EXECUTE FUNCTION update_replay_total();

CREATE FUNCTION copy_replay_end() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.ended_ms := COALESCE((SELECT ended_ms FROM replays WHERE id = NEW.replay), 0);
    RETURN NEW;
END $$;

CREATE TRIGGER copy_replay_end BEFORE INSERT ON replay_players
FOR EACH ROW WHEN (NEW.ended_ms = 0) EXECUTE FUNCTION copy_replay_end();
-- +goose StatementEnd

-- Running nodes may have stored replays since the previous migration. The triggers' locks now hold them back.
UPDATE replay_total SET bytes = (SELECT COALESCE(SUM(bytes), 0) FROM replays);
UPDATE replay_players SET ended_ms = (SELECT ended_ms FROM replays WHERE id = replay) WHERE ended_ms = 0;
