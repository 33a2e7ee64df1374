export interface Post {
  readonly url: string;
  readonly [field: string]: unknown;
}

export const SITE = "https://site.example/";
export const page = (path: string | number, fields: object = {}): Post => ({ url: SITE + path, ...fields });
export const pages = (...paths: string[]): Post[] => paths.map((path) => page(path));
export const numbered = (count: number, prefix = ""): Post[] =>
  Array.from({ length: count }, (_, number) => page(prefix + number));

/** One version of the page "doc". */
export const doc = (content: string, fields: object = {}): Post => page("doc", { content, ...fields });
