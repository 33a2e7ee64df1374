import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { ROOT } from "../../test/support/sandbox.ts";

export const example = (path) => join(ROOT, "examples", path);

export function feed(...titles) {
  const items = titles.map((title) => `<item><title>${title}</title><link>https://news.example/${title}</link></item>`);
  return `<rss version="2.0"><channel><link>https://news.example/</link>${items.join("")}</channel></rss>`;
}

/** A loopback server that serves `pages` and takes posts, answering each with the status from `statusFor`. */
export async function startSite(pages = {}) {
  const site = { pages, fetched: [], posts: [], statusFor: () => 200 };
  const server = createServer(async (request, response) => {
    if (request.method === "GET") {
      site.fetched.push(request.url);
      const page = site.pages[request.url];
      return response.writeHead(page === undefined ? 503 : 200).end(page);
    }
    const post = { path: request.url, body: await json(request), key: request.headers["idempotency-key"] };
    site.posts.push(post);
    post.status = await site.statusFor(post.body);
    response.writeHead(post.status, { Location: "/login" }).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  site.pages["/login"] = "Please sign in";
  site.url = (path) => `http://127.0.0.1:${server.address().port}${path}`;
  site.accepted = () => site.posts.filter(({ status }) => status === 200).map(({ body }) => body);
  return site;
}
