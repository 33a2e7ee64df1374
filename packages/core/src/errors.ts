export type ErrorCode =
  | "invalid_consumer"
  | "invalid_settings"
  | "invalid_item"
  | "invalid_input"
  | "limit_exceeded"
  | "too_many_new"
  | "state_missing"
  | "state_elsewhere"
  | "store_unavailable"
  | "store_damaged"
  | "store_too_new"
  | "store_moved"
  | "write_failed"
  | "record_failed"
  | "lease_lost"
  | "migration_failed"
  | "missing_dependency"
  | "tracker_closed";

/** Every failure. `code` is stable; the message says what to do. */
export class SeenError extends Error {
  override readonly name = "SeenError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
