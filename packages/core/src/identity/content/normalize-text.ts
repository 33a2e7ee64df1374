export function plainText(content: string): string {
  return content
    .replace(/<\/?(?:p|div|a|b|i|br)\b[^<>]*>/g, " ")
    .replace(/\s+/g, " ")
    .trim();
}

export function normalizeTitle(title: string): string {
  return title.normalize("NFC").replace(/[‘’]/g, "'").replace(/\s+/g, " ").trim().toLowerCase();
}
