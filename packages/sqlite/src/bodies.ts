import type { Connection } from "./connection.ts";

// Deleting a row makes SQLite move its neighbours, and even `secure_delete` leaves copies where they were. So bodies
// never move: each is appended, and is overwritten with as many zeros when its row goes (by the trigger in schema.ts).

/** Zeros may take this much more room than the bodies before they are taken out. */
const SLACK_BYTES = 1 << 18;

const RECLAIM = [
  "INSERT INTO spare_bodies SELECT * FROM bodies WHERE typeof(body) = 'text' ORDER BY id",
  // Without a condition, this frees whole pages and moves nothing.
  "DELETE FROM bodies",
  "INSERT INTO bodies SELECT * FROM spare_bodies ORDER BY id",
  "DELETE FROM spare_bodies",
  "UPDATE body_bytes SET zeroed = 0",
];

export function addBody({ sql }: Connection, consumerId: number, name: string, body: string): void {
  sql("INSERT INTO bodies (body) VALUES (?)").run(body);
  sql("UPDATE pending SET body = last_insert_rowid() WHERE consumer = ? AND name = ?").run(consumerId, name);
  sql("UPDATE body_bytes SET live = live + ?").run(Buffer.byteLength(body));
}

export function reclaimBodies({ sql }: Connection): void {
  if (!sql(`SELECT 1 FROM body_bytes WHERE zeroed > live + ${SLACK_BYTES}`).get()) return;
  for (const statement of RECLAIM) sql(statement).run();
}
