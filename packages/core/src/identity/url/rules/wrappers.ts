import { GOOGLE } from "./families.ts";
import type { PathRule, WrapperRule } from "./rule.ts";

const ROOT = /^\/$/;
const URL_PATH = /^\/url$/;

/**
 * Redirects that carry their target. Each needs a known host: elsewhere `url=` is the input of a tool. Archives,
 * translators and readers are pages of their own, and short links cannot be read without a request.
 */
export const WRAPPERS: readonly (WrapperRule | PathRule)[] = [
  // Search engines
  { name: "google-redirect", since: 1, hosts: GOOGLE, path: URL_PATH, target: "url q" },
  { name: "google-news-redirect", since: 1, hosts: "news.google.com", path: /^\/news\/url$/, target: "url" },
  { name: "google-scholar-redirect", since: 1, hosts: "scholar.google.com", path: /^\/scholar_url$/, target: "url" },
  { name: "google-ad-redirect", since: 1, hosts: `googleadservices.com ${GOOGLE}`, path: /\/aclk$/, target: "adurl" },
  { name: "bing-redirect", since: 1, hosts: ".bing.com", path: /^\/ck\/a$/, target: "u", encoding: "bing" },
  { name: "bing-news-redirect", since: 1, hosts: ".bing.com", path: /^\/news\/apiclick\.aspx$/, target: "url" },
  { name: "duckduckgo-redirect", since: 1, hosts: ".duckduckgo.com", path: /^\/l$/, target: "uddg" },
  { name: "yahoo-redirect", since: 1, hosts: "r.search.yahoo.com", path: /\/RU=([^/]+)\/RK=/, target: "/" },

  // Mail scanners and mailers
  {
    name: "safe-links",
    since: 1,
    hosts: ".safelinks.protection.outlook.com .safelinks.protection.office365.us",
    target: "url",
  },
  {
    name: "teams-safe-links",
    since: 1,
    hosts: "statics.teams.cdn.office.net",
    path: /safelinks\.html$/,
    target: "url",
  },
  { name: "proofpoint-1", since: 1, hosts: "urldefense.proofpoint.com", path: /^\/v1\/url$/, target: "u" },
  {
    name: "proofpoint-2",
    since: 1,
    hosts: "urldefense.proofpoint.com urldefense.com urldefense.us",
    path: /^\/v2\/url$/,
    target: "u",
    encoding: "proofpoint-2",
  },
  {
    name: "proofpoint-3",
    since: 1,
    hosts: "urldefense.proofpoint.com urldefense.com urldefense.us",
    path: /^\/v3\/__/,
    target: "/",
    encoding: "proofpoint-3",
  },
  { name: "barracuda", since: 1, hosts: "linkprotect.cudasvc.com", path: URL_PATH, target: "a" },
  { name: "cisco-secure-web", since: 1, hosts: "secure-web.cisco.com", path: /^\/[^/]+\/([^/]+)$/, target: "/" },
  { name: "trend-micro", since: 1, hosts: ".trendmicro.com", path: /^\/wis\/clicktime\/v1\/query$/, target: "url" },
  { name: "fireeye", since: 1, hosts: "protect2.fireeye.com", path: /\/url$/, target: "u" },
  { name: "amazon-ses", since: 1, hosts: ".awstrack.me", path: /^\/L0\/([^/]+)\/\d+\//, target: "/" },
  {
    name: "newsletter-redirect",
    since: 1,
    hosts: "tracking.tldrnewsletter.com links-1.govdelivery.com links-2.govdelivery.com",
    path: /^\/CL0\/([^/]+)\/\d+\//,
    target: "/",
  },
  { name: "mail-dereferrer", since: 1, hosts: "deref-gmx.net deref-gmx.com deref-web.de", target: "redirectUrl" },

  // Social networks and forums
  { name: "facebook-redirect", since: 1, hosts: ".facebook.com l.messenger.com", path: /^\/l\.php$/, target: "u" },
  {
    name: "instagram-redirect",
    since: 1,
    hosts: "l.instagram.com l.threads.net l.threads.com",
    path: ROOT,
    target: "u",
  },
  { name: "youtube-redirect", since: 1, hosts: "youtube.com", path: /^\/redirect$/, target: "q" },
  {
    name: "linkedin-redirect",
    since: 1,
    hosts: "linkedin.com",
    path: /^\/(?:redir\/redirect|safety\/go)$/,
    target: "url",
  },
  { name: "reddit-redirect", since: 1, hosts: "out.reddit.com", target: "url" },
  { name: "reddit-media", since: 1, hosts: "reddit.com", path: /^\/media$/, target: "url" },
  { name: "slack-redirect", since: 1, hosts: "slack-redir.net", path: /^\/link$/, target: "url" },
  { name: "steam-redirect", since: 1, hosts: "steamcommunity.com", path: /^\/linkfilter$/, target: "url u" },
  { name: "tumblr-redirect", since: 1, hosts: "t.umblr.com", path: /^\/redirect$/, target: "z" },
  { name: "vk-redirect", since: 1, hosts: "vk.com vk.ru", path: /^\/away(?:\.php)?$/, target: "to" },
  { name: "bluesky-redirect", since: 1, hosts: "go.bsky.app", path: /^\/redirect$/, target: "u" },
  { name: "tiktok-redirect", since: 1, hosts: "tiktok.com", path: /^\/link(?:\/v2)?$/, target: "target" },
  { name: "soundcloud-redirect", since: 1, hosts: "gate.sc exit.sc", path: ROOT, target: "url" },
  { name: "disqus-redirect", since: 1, hosts: "disq.us", path: URL_PATH, target: "url", encoding: "disqus" },
  { name: "medium-redirect", since: 1, hosts: "medium.com", path: /^\/r$/, target: "url" },
  { name: "medium-identity", since: 1, hosts: "medium.com", path: /^\/m\/global-identity/, target: "redirectUrl" },
  { name: "pocket-redirect", since: 1, hosts: "getpocket.com", path: /^\/redirect$/, target: "url" },
  { name: "deviantart-redirect", since: 1, hosts: "deviantart.com", path: /^\/users\/outgoing$/, target: "?" },
  { name: "dereferrer", since: 1, hosts: "href.li anonym.to", path: ROOT, target: "?" },
  { name: "zhihu-redirect", since: 1, hosts: "link.zhihu.com link.juejin.cn link.csdn.net", target: "target" },
  { name: "douban-redirect", since: 1, hosts: "douban.com", path: /^\/link2$/, target: "url" },
  {
    name: "mozilla-redirect",
    since: 1,
    hosts: "outgoing.prod.mozaws.net prod.outgoing.prod.webservices.mozgcp.net",
    path: /^\/v1\/[0-9a-f]+\/(.+)/,
    target: "/",
  },

  // Affiliate networks
  { name: "skimlinks", since: 1, hosts: "go.skimresources.com go.redirectingat.com", target: "url" },
  { name: "sovrn", since: 1, hosts: "redirect.viglink.com", target: "u" },
  { name: "rakuten-redirect", since: 1, hosts: "click.linksynergy.com", target: "murl" },
  { name: "awin-redirect", since: 1, hosts: "awin1.com", path: /^\/cread\.php$/, target: "ued p" },
  {
    name: "cj-redirect",
    since: 1,
    hosts: "anrdoezrs.net dpbolvw.net jdoqocy.com kqzyfj.com tkqlhce.com",
    target: "url",
  },
  { name: "impact-redirect", since: 1, hosts: ".sjv.io .pxf.io .7eer.net .evyy.net", path: /^\/c\//, target: "u" },

  // AMP caches
  {
    name: "amp-cache",
    since: 1,
    hosts: ".cdn.ampproject.org .bing-amp.com",
    path: /^\/[cv]\/(?:s\/)?([\w-]+\.[\w.-]+(?:\/|$))/,
    to: "$1",
  },
  { name: "google-amp", since: 1, hosts: GOOGLE, path: /^\/amp\/(?:s\/)?([\w-]+\.[\w.-]+(?:\/|$))/, to: "$1" },
];
