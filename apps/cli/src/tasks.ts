// The help's sections. What most people need comes first.

export const COMMANDS_BY_TASK: Readonly<Record<string, readonly string[]>> = {
  "Act on what is new": ["run", "once", "filter", "mark", "enqueue", "is-new"],
  "See what has happened": ["pending", "why", "list", "stats", "stories", "doctor"],
  "Set up a job": ["inspect", "key", "init"],
  "Change or move the state": ["forget", "prune", "export", "import", "migrate"],
  "Serve agents and other languages": ["mcp", "serve"],
};

export const FLAGS_BY_TASK: Readonly<Record<string, readonly string[]>> = {
  "Choose what to deliver": ["limit", "oldest-first", "first-poll", "published-within", "max-new", "resurface-after"],
  "Pace the work": ["delay", "concurrency", "timeout"],
  "When a delivery fails": ["max-attempts", "backoff", "expire-after", "stop-on-failure", "queue", "delivery", "lease"],
  "Read the input": ["format", "items", "source", "encoding"],
  "Say what identifies an item": ["key", "url", "id", "no-id", "title", "date", "no-date", "media"],
  "Say what counts as a change": ["updates", "content", "ignore-text"],
  "Compare URLs": ["ignore-params", "keep-params", "ignore-fragments"],
  "Notice what leaves a list": ["snapshot", "gone", "gone-after"],
  "Set aside the same story": ["same-story", "same-story-threshold", "same-story-within"],
  "Keep the state": ["state-dir", "backend", "require-state", "keep", "max-age", "remember"],
};
