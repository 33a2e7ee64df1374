import { AMAZON, EBAY, STACK_EXCHANGE } from "./families.ts";
import type { MoveRule } from "./rule.ts";

/**
 * Other addresses of one item. Patterns match the whole path, so that what lies below an item (a comment, an answer,
 * a figure, a version) stays an item of its own.
 */
export const ALIASES: readonly MoveRule[] = [
  { name: "session-path", since: 1, path: /;jsessionid=[\w.!:-]+$/i, to: "" },

  { name: "youtube-host", since: 1, hosts: "youtube-nocookie.com", sameAs: "youtube.com" },
  { name: "youtube-music", since: 1, hosts: "music.youtube.com", path: /^\/watch$/, sameAs: "youtube.com" },
  { name: "youtube-short-link", since: 1, hosts: "youtu.be", path: /^\/([\w-]{11})$/, to: "youtube.com/watch?v=$1" },
  {
    name: "youtube-video",
    since: 1,
    hosts: "youtube.com",
    // Two special embeds happen to be as long as a video id.
    path: /^\/(?:shorts|live|embed|v|e|watch)\/(?!videoseries|live_stream)([\w-]{11})$/,
    to: "/watch?v=$1",
  },
  { name: "vimeo-player", since: 1, hosts: "player.vimeo.com", path: /^\/video\/(\d+)$/, to: "vimeo.com/$1" },
  { name: "dailymotion-short-link", since: 1, hosts: "dai.ly", path: /^\/(\w+)$/, to: "dailymotion.com/video/$1" },
  { name: "spotify-path", since: 1, hosts: "open.spotify.com", path: /^\/(?:intl-[a-z]{2}|embed)(?=\/)/, to: "" },

  {
    name: "x-host",
    since: 1,
    hosts: "twitter.com fxtwitter.com vxtwitter.com fixupx.com fixvx.com",
    sameAs: "x.com",
  },
  {
    name: "x-status",
    since: 1,
    hosts: "x.com",
    path: /^\/(?:i\/web|\w+)\/status(?:es)?\/(\d+)(?:\/(?:photo|video)\/1)?$/,
    to: "/i/status/$1",
  },
  { name: "x-handle", since: 1, hosts: "x.com", lowerCase: /^\/\w+$/ },
  { name: "threads-host", since: 1, hosts: "threads.net", sameAs: "threads.com" },
  { name: "instagram-host", since: 1, hosts: "instagr.am", sameAs: "instagram.com" },
  {
    name: "instagram-post",
    since: 1,
    hosts: "instagram.com",
    path: /^(?:\/(?!share\/)[\w.]+)?\/(?:p|reels?|tv)\/([\w-]{10,})$/,
    to: "/p/$1",
  },
  { name: "telegram-host", since: 1, hosts: "telegram.me", sameAs: "t.me" },
  { name: "telegram-preview", since: 1, hosts: "t.me", path: /^\/s(\/\w+\/\d+)$/, to: "$1" },
  { name: "discord-host", since: 1, hosts: "discordapp.com ptb.discord.com canary.discord.com", sameAs: "discord.com" },
  { name: "tumblr-post", since: 1, hosts: ".tumblr.com", path: /^(\/post\/\d+)\/[^/]+$/, to: "$1" },
  {
    name: "linkedin-job-id",
    since: 1,
    hosts: ".linkedin.com",
    path: /^(?:\/comm)?\/jobs\/view\/(?:[^/]*-)?(\d{8,12})$/,
    to: "linkedin.com/jobs/view/$1",
  },

  {
    name: "reddit-host",
    since: 1,
    hosts: "old.reddit.com new.reddit.com np.reddit.com i.reddit.com sh.reddit.com ssl.reddit.com pay.reddit.com",
    sameAs: "reddit.com",
  },
  { name: "reddit-short-link", since: 1, hosts: "redd.it", path: /^\/([a-z0-9]+)$/, to: "reddit.com/comments/$1" },
  {
    name: "reddit-post",
    since: 1,
    hosts: "reddit.com",
    path: /^(?:\/(?:r|u|user)\/[^/]+)?\/(?:comments|gallery)\/([a-z0-9]+)(?:\/[^/.]+)?$/,
    to: "/comments/$1",
  },
  {
    name: "reddit-comment",
    since: 1,
    hosts: "reddit.com",
    path: /^(?:\/(?:r|u|user)\/[^/]+)?\/comments\/([a-z0-9]+)\/[^/]*\/([a-z0-9]+)$/,
    to: "/comments/$1/comment/$2",
  },
  { name: "subreddit-case", since: 1, hosts: "reddit.com", lowerCase: /^\/r\/\w+/ },

  { name: "arxiv-host", since: 1, hosts: "export.arxiv.org browse.arxiv.org", sameAs: "arxiv.org" },
  {
    name: "arxiv-paper",
    since: 1,
    hosts: "arxiv.org",
    path: /^\/(?:pdf|html)\/((?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?\/\d{7})(?:v\d+)?)(?:\.pdf)?$/,
    to: "/abs/$1",
  },
  { name: "doi-host", since: 1, hosts: "dx.doi.org", sameAs: "doi.org" },
  { name: "doi-slash", since: 1, hosts: "doi.org", path: /%2F/g, to: "/" },
  { name: "doi-case", since: 1, hosts: "doi.org", lowerCase: /^\/10\..*/ },
  {
    name: "arxiv-doi",
    since: 1,
    hosts: "doi.org",
    path: /^\/10\.48550\/arxiv\.(\d{4}\.\d{4,5})$/,
    to: "arxiv.org/abs/$1",
  },
  {
    name: "wiley-society-host",
    since: 1,
    hosts: ".onlinelibrary.wiley.com",
    path: /^\/doi\//,
    sameAs: "onlinelibrary.wiley.com",
  },
  {
    name: "pubmed-old-path",
    since: 1,
    hosts: "ncbi.nlm.nih.gov",
    path: /^\/pubmed\/(\d+)$/,
    to: "pubmed.ncbi.nlm.nih.gov/$1",
  },
  {
    name: "preprint-format",
    since: 1,
    hosts: "biorxiv.org medrxiv.org",
    path: /^(\/content\/10\.\d+\/[\d.]+v\d+)\.(?:abstract|full|full\.pdf)$/,
    to: "$1",
  },

  {
    name: "amazon-smile",
    since: 1,
    hosts: "smile.amazon.com smile.amazon.co.uk smile.amazon.de",
    dropLabel: /^smile\./,
  },
  {
    name: "amazon-asin",
    since: 1,
    hosts: AMAZON,
    path: /^(?:\/-\/\w+)?(?:(?:\/[^/]+)?\/dp|\/gp\/product|\/gp\/aw\/d|\/exec\/obidos\/ASIN|\/o\/ASIN)\/([A-Z0-9]{10})(?:\/.*)?$/,
    to: "/dp/$1",
  },
  { name: "amazon-ref-path", since: 1, hosts: AMAZON, path: /\/ref=[^/]*$/, to: "" },
  {
    name: "amazon-short-link",
    since: 1,
    hosts: "amzn.com",
    path: /^(?:\/dp)?\/([A-Z0-9]{10})$/,
    to: "amazon.com/dp/$1",
  },

  // An id beside a slug that the site ignores
  {
    name: "stack-exchange-question",
    since: 1,
    hosts: STACK_EXCHANGE,
    path: /^\/(?:q|questions)\/(\d+)(?:\/[^/]+)?$/,
    to: "/questions/$1",
  },
  {
    name: "stack-exchange-answer",
    since: 1,
    hosts: STACK_EXCHANGE,
    path: /^\/(?:questions\/\d+\/[^/]+\/(\d+)|a\/(\d+)\/\d+)$/,
    to: "/a/$1$2",
  },
  {
    name: "medium-post",
    since: 1,
    hosts: "medium.com",
    path: /^\/(?!tag\/|topic\/)[^/]+\/(?:[^/]*-)?([0-9a-f]{11,12})$/,
    to: "/p/$1",
  },
  {
    name: "medium-subdomain-post",
    since: 1,
    hosts: ".medium.com",
    path: /^\/(?!@)[^/]*-([0-9a-f]{11,12})$/,
    to: "medium.com/p/$1",
  },
  {
    name: "substack-app-link",
    since: 1,
    hosts: "open.substack.com",
    path: /^\/pub\/([a-z0-9-]+)(?=\/p\/)/,
    to: "$1.substack.com",
  },
  {
    name: "discourse-topic",
    since: 1,
    hosts: `meta.discourse.org discuss.python.org users.rust-lang.org internals.rust-lang.org forums.swift.org
      discourse.llvm.org discourse.julialang.org discourse.nixos.org discourse.ubuntu.com discourse.mozilla.org
      community.openai.com community.cloudflare.com community.home-assistant.io discuss.pytorch.org
      discuss.huggingface.co discuss.elastic.co elixirforum.com forum.obsidian.md ethresear.ch`,
    // A slug of digits alone would be a topic id, followed by a post number.
    path: /^\/t\/\d*[^/\d][^/]*(\/\d+(?:\/\d+)?)$/,
    to: "/t$1",
  },
  { name: "lobsters-story", since: 1, hosts: "lobste.rs", path: /^(\/s\/[a-z0-9]{6})\/[^/.]+$/, to: "$1" },
  { name: "steam-app", since: 1, hosts: "store.steampowered.com", path: /^(\/app\/\d+)\/[^/]+$/, to: "$1" },
  { name: "ebay-item", since: 1, hosts: EBAY, path: /^\/itm\/[^/]+\/(\d{9,})$/, to: "/itm/$1" },
  { name: "etsy-listing", since: 1, hosts: "etsy.com", path: /^(\/listing\/\d+)\/[^/]+$/, to: "$1" },
  { name: "walmart-item", since: 1, hosts: "walmart.com", path: /^\/ip\/[^/]+\/(\d+)$/, to: "/ip/$1" },
  { name: "goodreads-book", since: 1, hosts: "goodreads.com", path: /^(\/book\/show\/\d+)[.-][^/]*$/, to: "$1" },
  { name: "tmdb-title", since: 1, hosts: "themoviedb.org", path: /^(\/(?:movie|tv)\/\d+)-[^/]*$/, to: "$1" },
  {
    name: "myanimelist-title",
    since: 1,
    hosts: "myanimelist.net",
    path: /^(\/(?:anime|manga)\/\d+)\/[^/]+$/,
    to: "$1",
  },
  {
    name: "apple-media-id",
    since: 1,
    hosts: "apps.apple.com podcasts.apple.com",
    path: /^((?:\/[a-z]{2})?\/(?:app|podcast))\/[^/]+(\/id\d+)$/,
    to: "$1$2",
  },

  // Owners and repositories ignore case. The files in them do not.
  { name: "github-repository-case", since: 1, hosts: "github.com", lowerCase: /^\/[^/]+(?:\/[^/]+)?/ },
  { name: "github-clone-url", since: 1, hosts: "github.com", path: /^(\/[^/]+\/[^/]+)\.git$/, to: "$1" },
  { name: "wikipedia-space", since: 1, hosts: ".wikipedia.org", path: /%20/g, to: "_" },
  { name: "wikipedia-plus", since: 1, hosts: ".wikipedia.org", path: /%2B/g, to: "+" },
  // The two domains share articles, but not their front pages.
  { name: "bbc-host", since: 1, hosts: "bbc.co.uk", path: /^(?=\/(?:news|sport)\/.)/, to: "bbc.com" },
  { name: "cnn-edition", since: 1, hosts: "edition.cnn.com us.cnn.com", path: /^(?=\/\d{4}\/)/, to: "cnn.com" },
];
