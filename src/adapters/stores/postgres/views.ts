/** The tables that people query: projected rows, joined to their text in the log. */

/** jsonb refuses a NUL and a lone surrogate, and one such body would fail a query over every scope. */
const BODY = String.raw`regexp_replace(e.body,
      E'(?<!\\\\)((?:\\\\\\\\)*)\\\\u(?:0000|d[89a-f][0-9a-f]{2})', E'\\1\\\\ufffd', 'g')::jsonb`;

const MEMORY_ID = "CASE WHEN r.uses_host_id THEN body ->> 'hostId' ELSE r.event_id END";

export const VIEWS = [
  "scopes",
  "memories",
  "links",
  "conversations",
  "messages",
  "receipts",
  "vectors",
] as const;

export function viewsSql(schema: string): string[] {
  const withBodies = (table: string) => `${schema}.${table} r
    JOIN (SELECT stream, seq, ${BODY} AS body FROM ${schema}.events e WHERE body IS NOT NULL) e
    USING (stream, seq)`;
  const idOfMemory = (seq: string) =>
    `(SELECT ${MEMORY_ID} FROM ${withBodies("memory_rows")} WHERE stream = o.stream AND seq = ${seq})`;

  const selects: Record<(typeof VIEWS)[number], string> = {
    scopes: `DISTINCT ON (stream) stream AS scope, body -> 'keys' AS keys
    FROM ${withBodies("tags")} WHERE tag = 'type:scope.named' AND stream < '~'`,
    memories: `stream AS scope, ${MEMORY_ID} AS id, body ->> 'text' AS text,
    body ->> 'kind' AS kind, body ->> 'author' AS author,
    CASE WHEN r.retired_as IS NOT NULL THEN 'retired'
      WHEN r.ends_at COLLATE "C" <= to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')
      THEN 'ended' ELSE 'current' END AS status,
    r.retired_as, ${idOfMemory("o.superseded_by_seq")} AS superseded_by, r.recorded_at,
    body ->> 'saidAt' AS said_at, body ->> 'occurredAt' AS occurred_at, r.valid_from, r.valid_to,
    coalesce(body -> 'entities', '[]') AS entities, coalesce(body -> 'metadata', '{}') AS metadata, seq
    FROM ${withBodies("memory_rows")} JOIN ${schema}.memory_rows o USING (stream, seq)`,
    links: `o.stream AS scope, o.kind, ${idOfMemory("o.seq")} AS newer,
    ${idOfMemory("o.older_seq")} AS older FROM ${schema}.link_rows o`,
    conversations: `stream AS scope, body ->> 'conversation' AS id, body ->> 'title' AS title,
    body ->> 'startedAt' AS started_at, seq FROM ${withBodies("conversation_rows")}`,
    messages: `stream AS scope, body ->> 'conversation' AS conversation, body ->> 'id' AS id, role,
    body ->> 'author' AS author, body ->> 'at' AS at, body ->> 'content' AS content, seq
    FROM ${withBodies("message_rows")}`,
    receipts: `stream AS scope, seq, event_id, type, origin, at, erased,
    envelope::json ->> 'job' AS job, envelope::json ->> 'outcome' AS outcome,
    envelope::json #>> '{links,0,kind}' AS link
    FROM ${schema}.receipt_rows LEFT JOIN ${schema}.events USING (stream, seq)`,
    vectors: `stream AS scope, regexp_replace(projection, '^vectors:[0-9]*:', '') AS embedder, seq,
    passage, l2_normalize(codes::vector) AS embedding FROM ${schema}.vector_rows`,
  };
  return Object.entries(selects).map(
    ([name, select]) => `CREATE OR REPLACE VIEW ${schema}.${name} AS SELECT ${select};`,
  );
}
