-- Format 1. A released migration never changes: add the next one instead.

-- Each full tag that a change ever stored, spelled as it first was.
CREATE TABLE tags (
    id   INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE
);

-- A position is a JSON array of numbers: seq, run and time_us, then state, previous and since_us for each of
-- the eight channels. States are ids in `tags`, and 0 is none.
CREATE TABLE instances (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    name      TEXT UNIQUE,      -- NULL while its rows are being deleted
    first_seq INTEGER NOT NULL, -- earlier events are pruned, even if their rows are still here
    position  TEXT NOT NULL     -- after its last chunk; the journal follows on from it
);

-- A span is up to 256 consecutive events of one run. Its `sources` is a JSON array of texts, and its `events` a
-- JSON array of
--   [microseconds after time_us, channel, kind, from, to, index in `sources`, frame, place in batch, replayed]
-- with trailing nulls left out.

-- Each commit appends one row here, so that it dirties few pages however many instances it touches.
CREATE TABLE journal (
    id    INTEGER PRIMARY KEY,
    spans TEXT NOT NULL -- a JSON array of [[instance, seq, run, time_us], sources, events]
);

-- Every few thousand events the journal is folded into chunks, one span each, and emptied.
CREATE TABLE chunks (
    id       INTEGER PRIMARY KEY,
    instance INTEGER NOT NULL,
    seq      INTEGER NOT NULL,
    count    INTEGER NOT NULL,
    run      INTEGER NOT NULL,
    time_us  INTEGER NOT NULL,
    opening  TEXT NOT NULL, -- the position before its first event
    sources  TEXT NOT NULL,
    events   TEXT NOT NULL
);
CREATE UNIQUE INDEX chunks_by_seq ON chunks (instance, seq);
CREATE INDEX chunks_by_time ON chunks (instance, time_us, seq);

-- Which chunks hold events of a channel.
CREATE TABLE chunk_channels (
    instance INTEGER NOT NULL,
    channel  INTEGER NOT NULL,
    seq      INTEGER NOT NULL,
    PRIMARY KEY (instance, channel, seq)
) WITHOUT ROWID;

CREATE TABLE runs (
    instance  INTEGER NOT NULL,
    run       INTEGER NOT NULL,
    first_seq INTEGER NOT NULL,
    time_us   INTEGER NOT NULL,
    label     TEXT NOT NULL,
    source    TEXT NOT NULL,
    PRIMARY KEY (instance, run)
) WITHOUT ROWID;

CREATE TABLE markers (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    instance INTEGER NOT NULL,
    seq      INTEGER NOT NULL, -- the latest event when the note was made
    run      INTEGER NOT NULL,
    time_us  INTEGER NOT NULL,
    text     TEXT NOT NULL,
    source   TEXT NOT NULL
);
CREATE INDEX markers_in_order ON markers (instance, id);

-- The highest revision is the one in force.
CREATE TABLE config_files (
    revision INTEGER NOT NULL,
    name     TEXT NOT NULL,
    text     BLOB NOT NULL,
    UNIQUE (revision, name)
);

-- The revision that ruled an instance's events after `seq`.
CREATE TABLE adoptions (
    instance INTEGER NOT NULL,
    seq      INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (instance, seq)
) WITHOUT ROWID;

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
       spans.time_us + json_extract(event.value, '$[0]') AS time_us
FROM spans
JOIN instances ON instances.id = spans.instance
JOIN json_each(spans.events) AS event
WHERE instances.name IS NOT NULL AND spans.seq + event.key >= instances.first_seq;
