import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { SeenError } from "@seen/core";
import { messageOf } from "@seen/core/app";

const SHA256 = {
  "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  "tokenizer.json": "aa5777dd801854afc1818a8e20820806261c9497db9593a220b646bedfbc0fef",
  "tokenizer_config.json": "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
} as const;

export type ModelFile = keyof typeof SHA256;

export const MODEL_FILES = Object.keys(SHA256) as ModelFile[];
export const MODEL_NAME = "all-MiniLM-L6-v2-int8";

/** The same folder whether this module runs from src/ or dist/. */
export const MODEL_FOLDER: URL = new URL("../../dist/weights/", import.meta.url);

/** Other weights would give other vectors under the same name, so the hash is checked on every load. */
export async function readModelFile(name: ModelFile, folder: URL = MODEL_FOLDER): Promise<Buffer> {
  try {
    const bytes = await readFile(new URL(name, folder));
    if (createHash("sha256").update(bytes).digest("hex") !== SHA256[name]) throw new Error("its sha256 is wrong");
    return bytes;
  } catch (cause) {
    throw new SeenError(
      "missing_dependency",
      `Cannot use the model file ${name}: ${messageOf(cause)}. Reinstall @seen/stories (in a checkout: pnpm build).`,
      { cause },
    );
  }
}
