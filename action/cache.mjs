// A folder in the Actions cache, by the calls that @actions/cache makes. A cache that fails costs only time.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { warn } from "./runner.mjs";

const SERVICE = "/twirp/github.actions.results.api.v1.CacheService";
/** Keeps our archives apart from those of other tools. */
const version = createHash("sha256").update("seen tar.gz").digest("hex");

async function request(url, options) {
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(60_000) });
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response;
}

async function call(method, fields) {
  const { ACTIONS_RESULTS_URL, ACTIONS_RUNTIME_TOKEN } = process.env;
  if (!ACTIONS_RESULTS_URL) return { ok: false };
  const headers = { authorization: `Bearer ${ACTIONS_RUNTIME_TOKEN}`, "content-type": "application/json" };
  const body = JSON.stringify({ version, ...fields });
  return (
    await request(new URL(`${SERVICE}/${method}`, ACTIONS_RESULTS_URL), { method: "POST", headers, body })
  ).json();
}

/** Whether `folder` now holds what was saved under `key`. If not, it holds nothing. */
export async function restore(key, folder) {
  try {
    const entry = await call("GetCacheEntryDownloadURL", { key });
    if (!entry.ok) return false;
    const input = await (await request(entry.signed_download_url ?? entry.signedDownloadUrl)).arrayBuffer();
    mkdirSync(folder, { recursive: true });
    execFileSync("tar", ["-xzf", "-", "-C", folder], { input: Buffer.from(input), stdio: "pipe" });
    return true;
  } catch (error) {
    warn(`Cannot read the cache: ${error.message}`);
    rmSync(folder, { recursive: true, force: true });
    return false;
  }
}

export async function save(key, folder) {
  try {
    const body = execFileSync("tar", ["-czf", "-", "-C", folder, "."], { maxBuffer: 2 ** 30 });
    const entry = await call("CreateCacheEntry", { key });
    // Another job is saving it, or this one may not.
    if (!entry.ok) return;
    const headers = { "x-ms-blob-type": "BlockBlob" };
    await request(entry.signed_upload_url ?? entry.signedUploadUrl, { method: "PUT", headers, body });
    await call("FinalizeCacheEntryUpload", { key, size_bytes: String(body.length) });
  } catch (error) {
    warn(`Cannot write the cache: ${error.message}`);
  }
}
