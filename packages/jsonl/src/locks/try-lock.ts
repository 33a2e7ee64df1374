/**
 * Takes a kernel lock on a file, which `kill -9` frees at once. Gives the function that frees it, or undefined if
 * another holder is in the way. An exclusive lock creates the file; a shared one needs it to be there.
 */
export type TryLock = (path: string, mode: "shared" | "exclusive") => (() => void) | undefined;
