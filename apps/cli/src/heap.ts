let limited = false;

/**
 * For long jobs. On a large machine V8 lets garbage grow to several times the live data before it collects, which
 * would double the memory of a stream.
 */
export function keepHeapSmall(): void {
  if (!limited) process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=25");
  limited = true;
}
