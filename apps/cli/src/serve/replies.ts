import { type Duration, GiveUp, RetryLater } from "@seen/core";

// What a client says of its work, in the forms that the library judges.

function responseOf(given: unknown): object {
  const { status, retry_after } = Object(given);
  // Without a number it would be no response, and so pass for a success.
  return { status: Number(status) || 0, headers: new Map([["retry-after", retry_after]]) };
}

export function valueIn(result: unknown): unknown {
  const response = Object(result)._seen_response;
  return response ? responseOf(response) : (result ?? undefined);
}

/** From `{ message, data }`. */
export function errorIn(fault: unknown): Error {
  const { message: given, data } = Object(fault);
  const message = String(given ?? "The handler failed.");
  const { code, after, response } = Object(data);
  if (code === "give_up") return new GiveUp(message);
  if (code === "cancelled") return new DOMException(message, "AbortError");
  if (code !== "retry_later") return Object.assign(new Error(message), response && { response: responseOf(response) });
  try {
    return new RetryLater((after ?? undefined) as Duration | undefined, message);
  } catch (error) {
    // A wait that cannot be read is an ordinary failure, which says so.
    return new Error((error as Error).message);
  }
}
