/** Records as ChatGPT, mem0 and the MCP memory server write them. */

export const gptMessage = (role: string, text: unknown, fields: object = {}) => ({
  author: { role },
  create_time: 1_750_000_000.125,
  content: { content_type: "text", parts: [text] },
  recipient: "all",
  ...fields,
});

/** Each message answers the one before it. Their ids are `m0` onwards. */
export const gptChat = (id: string, messages: readonly unknown[], fields: object = {}) => ({
  id,
  title: null,
  create_time: 1_740_000_000,
  current_node: `m${messages.length - 1}`,
  mapping: {
    root: { parent: null, message: null },
    ...Object.fromEntries(
      messages.map((message, n) => [`m${n}`, { parent: n ? `m${n - 1}` : "root", message }]),
    ),
  },
  ...fields,
});

export const row = (id: string, memory: string, fields: object = {}) => ({
  id,
  memory,
  user_id: "ana",
  created_at: "2025-01-01T00:00:00Z",
  ...fields,
});

export const openMemory = (...memories: readonly object[]) => ({
  user: { id: "key-1", user_id: "ana" },
  memories: memories.map((fields, n) => ({
    id: `o${n}`,
    user_id: "key-1",
    state: "active",
    created_at: "2025-01-01T00:00:00+00:00",
    ...fields,
  })),
});

export const entity = (name: string, ...observations: readonly unknown[]) => ({
  type: "entity",
  name,
  entityType: "person",
  observations,
});

export const relation = (from: string, relationType: string, to: string) => ({
  type: "relation",
  from,
  to,
  relationType,
});
