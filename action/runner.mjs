// What the runner and an action say to each other. An action runs straight from git, so it can import no package.
import { appendFileSync } from "node:fs";

const escaped = (text) => text.replace(/[%\r\n]/g, encodeURIComponent);
const define = (file, name, value) => appendFileSync(process.env[file], `${name}=${value}\n`);

export const input = (name) => (process.env[`INPUT_${name.toUpperCase()}`] ?? "").trim();
export const addPath = (folder) => appendFileSync(process.env.GITHUB_PATH, `${folder}\n`);
export const exportVariable = (name, value) => define("GITHUB_ENV", name, value);

export const leaveForPost = (value) => define("GITHUB_STATE", "job", JSON.stringify(value));
/** Undefined if the main step failed. */
export const leftByMain = () => process.env.STATE_job && JSON.parse(process.env.STATE_job);

export const warn = (message) => console.log(`::warning::${escaped(message)}`);

export function fail({ message }) {
  console.log(`::error::${escaped(message)}`);
  process.exitCode = 1;
}
