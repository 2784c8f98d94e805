-- Format 2. Every row of format 1 is a row of format 2, so none is rewritten.

-- An event may go on after `replayed` with
--   via, details
-- `via` is 0 for none, or back, restore, reenter, follow and timeout from 1. `details` is an object with some of
--   data, previous, previous_data, stack, elapsed_us, jump_us, held, push
-- in that order. Its tags are spelled out, and "" is none. A stack is a list of [state, elapsed_us, data], without
-- the last if there is none. `held` has a bit for each channel whose time stands still from this event on.
--
-- A position may go on with `held`, 1 if its event was replayed, and the details of each channel. There, since_us
-- less elapsed_us is the moment at which the channel's time in state was zero, or while it is held, that time itself.

DROP VIEW IF EXISTS history;

-- For people with the sqlite3 shell: one row for each event.
CREATE VIEW history AS
WITH spans AS (
    SELECT instance, seq, run, time_us, sources, events FROM chunks
    UNION ALL
    SELECT json_extract(value, '$[0][0]'), json_extract(value, '$[0][1]'), json_extract(value, '$[0][2]'),
           json_extract(value, '$[0][3]'), json_extract(value, '$[1]'), json_extract(value, '$[2]')
    FROM journal JOIN json_each(journal.spans)
)
SELECT instances.name AS instance,
       spans.seq + event.key AS seq,
       spans.run AS run,
       strftime('%Y-%m-%d %H:%M:%f', (spans.time_us + json_extract(event.value, '$[0]')) / 1e6, 'unixepoch') AS time,
       json_extract('["Global","UI","Characters","AI","Cameras","Systems","LevelLogic","Actors"]',
                    '$[' || json_extract(event.value, '$[1]') || ']') AS channel,
       (SELECT name FROM tags WHERE id = json_extract(event.value, '$[3]')) AS from_state,
       (SELECT name FROM tags WHERE id = json_extract(event.value, '$[4]')) AS to_state,
       json_extract('["set","revert","force","initial","rename"]',
                    '$[' || json_extract(event.value, '$[2]') || ']') AS kind,
       nullif(json_extract(spans.sources, '$[' || json_extract(event.value, '$[5]') || ']'), '') AS source,
       json_extract(event.value, '$[6]') AS frame,
       spans.seq + event.key - json_extract(event.value, '$[7]') AS batch,
       coalesce(json_extract(event.value, '$[8]'), 0) AS replayed,
       spans.time_us + json_extract(event.value, '$[0]') AS time_us,
       json_extract('[null,"back","restore","reenter","follow","timeout"]',
                    '$[' || coalesce(json_extract(event.value, '$[9]'), 0) || ']') AS via,
       json_extract(event.value, '$[10].data') AS data,
       json_extract(event.value, '$[10].stack') AS stack
FROM spans
JOIN instances ON instances.id = spans.instance
JOIN json_each(spans.events) AS event
WHERE instances.name IS NOT NULL AND spans.seq + event.key >= instances.first_seq;

-- One row for a refusal and its repeats. Each occurrence takes the instance's next number. The columns that start
-- with `first_` are of the first occurrence, and `number`, `seq`, `time_us` and `frame` of the latest.
CREATE TABLE IF NOT EXISTS refusals (
    instance      INTEGER NOT NULL,
    id            INTEGER NOT NULL, -- the first occurrence's number
    number        INTEGER NOT NULL,
    count         INTEGER NOT NULL,
    redundant     INTEGER NOT NULL, -- 1 if the code is redundant_state, which has a quota of its own
    run           INTEGER NOT NULL,
    first_seq     INTEGER NOT NULL, -- the latest event at that moment
    seq           INTEGER NOT NULL,
    first_time_us INTEGER NOT NULL,
    time_us       INTEGER NOT NULL,
    first_frame   INTEGER,
    frame         INTEGER,
    error_code    INTEGER,
    failed_at     INTEGER,
    code          TEXT NOT NULL,
    reason        TEXT NOT NULL,    -- here and below, '' is none
    message       TEXT NOT NULL,
    op            TEXT NOT NULL,
    channel       TEXT NOT NULL,
    from_state    TEXT NOT NULL,
    to_state      TEXT NOT NULL,
    source        TEXT NOT NULL,
    mode          TEXT NOT NULL,
    rule          TEXT NOT NULL,    -- this and `steps` have an item on each line
    steps         TEXT NOT NULL
);
CREATE UNIQUE INDEX IF NOT EXISTS refusals_by_id ON refusals (instance, id);
CREATE INDEX IF NOT EXISTS refusals_by_number ON refusals (instance, number);
CREATE INDEX IF NOT EXISTS refusals_by_quota ON refusals (instance, redundant, number);

-- What outlasts an instance's rows of `refusals`.
CREATE TABLE IF NOT EXISTS refusal_totals (
    instance       INTEGER PRIMARY KEY,
    total          INTEGER NOT NULL,           -- the highest number so far
    dropped_number INTEGER NOT NULL DEFAULT 0, -- of the latest that went over the quota, and was not redundant
    dropped_seq    INTEGER NOT NULL DEFAULT 0
);

-- When a revision took over from the one before it. Several may come after one event, of which `adoptions` has the last.
CREATE TABLE IF NOT EXISTS config_changes (
    instance INTEGER NOT NULL,
    seq      INTEGER NOT NULL, -- the latest event at that moment
    revision INTEGER NOT NULL,
    time_us  INTEGER NOT NULL,
    PRIMARY KEY (instance, seq, revision)
) WITHOUT ROWID;

-- What tells an instance's history from any other's, also of the same name. The next writer of the file gives a new id to
-- each instance that has no row, or whose row is a copy.
CREATE TABLE IF NOT EXISTS histories (
    instance INTEGER PRIMARY KEY,
    id       TEXT NOT NULL,   -- 32 random hexadecimal digits
    is_copy  INTEGER NOT NULL -- 1 in a backup or a recording
);
