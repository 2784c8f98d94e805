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
