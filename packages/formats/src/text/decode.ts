import { isAscii, isUtf8 } from "node:buffer";
import type { Bytes, ReadOptions } from "../input.ts";
import { cutOff, excerpt, invalidInput, MAX_LINE_BYTES } from "../refusals.ts";
import { Lookahead } from "./lookahead.ts";
import { PAUSE } from "./pauses.ts";

interface Decoder {
  readonly encoding: string;
  decode(bytes?: Uint8Array, options?: { stream: boolean }): string;
}

const PIECE_BYTES = 256 * 1024;
const DECLARATION_BYTES = 256;

/** The text of a byte stream, in pieces. Bytes that do not fit the encoding are refused, never replaced. */
export async function* decode(bytes: Bytes, options: ReadOptions): AsyncGenerator<string> {
  const pieces = new Lookahead(inPieces(bytes));
  try {
    const decoder = await decoderFor(await headOf(pieces, options), options);
    for await (const piece of pieces) {
      const text = decodePiece(decoder, piece);
      if (text !== "" || piece === PAUSE) yield text;
    }
    const rest = decodeEnd(decoder);
    if (rest !== "") yield rest;
  } finally {
    await pieces.close();
  }
}

async function* inPieces(bytes: Bytes): AsyncGenerator<Uint8Array> {
  for await (const block of bytes) {
    if (block === PAUSE) yield block;
    for (let at = 0; at < block.length; at += PIECE_BYTES) yield block.subarray(at, at + PIECE_BYTES);
  }
}

async function headOf(pieces: Lookahead<Uint8Array>, options: ReadOptions): Promise<Buffer> {
  const wanted = options.trustSeen && options.encoding !== undefined ? MAX_LINE_BYTES : DECLARATION_BYTES;
  let size = 0;
  await pieces.holdUntil((piece) => {
    size += piece.length;
    // A declaration is on the first line.
    const isDeclared = piece === PAUSE && wanted === DECLARATION_BYTES && pieces.held.some((one) => one.includes(10));
    return size >= wanted || isDeclared;
  });
  return Buffer.concat(pieces.held);
}

/** `seen filter` prints UTF-8 whatever it read, and text in another encoding is almost never valid as that. */
function mayBePrinted(head: Buffer): boolean {
  if (/^[[{]/.test(head.toString("latin1", 0, 1)) && head.includes('"_seen":')) return true;
  // The head may end inside a character.
  const whole =
    head.length < MAX_LINE_BYTES
      ? head
      : head.subarray(
          0,
          head.findLastIndex((byte) => byte < 0x80 || byte >= 0xc0),
        );
  return !isAscii(whole) && isUtf8(whole) && !whole.includes(0);
}

async function decoderFor(head: Buffer, options: ReadOptions): Promise<Decoder> {
  const start = head.toString("latin1", 0, DECLARATION_BYTES);
  const ours = options.trustSeen && options.encoding !== undefined && mayBePrinted(head);
  // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
  const declared = /^\s*<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-?16)([^"']+)/i.exec(start)?.[1];
  const label = ours ? "utf-8" : (options.encoding ?? declared ?? "utf-8");
  // Node's own decoder is right for UTF-8 and costs nothing to load. Every byte order mark starts above ASCII.
  if (/^utf-?8$/i.test(label) && (head[0] ?? 0) < 0x80) return new TextDecoder("utf-8", { fatal: true });
  const standard = await import("@exodus/bytes/encoding.js");
  try {
    return new standard.TextDecoder(standard.getBOMEncoding(head) ?? label, { fatal: true });
  } catch (error) {
    throw invalidInput(
      `the encoding "${excerpt(label)}" is unknown. Pass \`encoding\` with a name such as utf-8, windows-1252 or shift_jis.`,
      error,
    );
  }
}

function decodeEnd(decoder: Decoder): string {
  try {
    return decoder.decode();
  } catch {
    throw cutOff(`the text ends inside a ${decoder.encoding} character (for another encoding, pass \`encoding\`)`);
  }
}

function decodePiece(decoder: Decoder, piece: Uint8Array): string {
  try {
    return decoder.decode(piece, { stream: true });
  } catch (error) {
    throw invalidInput(
      `the text is not valid ${decoder.encoding}. Name its encoding, such as \`encoding: "windows-1252"\` or \`encoding: "shift_jis"\`; if it is compressed, unpack it first.`,
      error,
    );
  }
}
