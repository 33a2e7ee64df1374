import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version} (${license ?? "see below"})`, ...texts].join("\n\n");
}

/** The licences of the packages that these bundled files come from. */
export function noticesFor(product, files) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file.replaceAll("\\", "/"))?.[0] ?? []));
  const notices = Array.from(folders, noticeOf).sort();
  return `${[`${product} bundles these packages.`, ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
