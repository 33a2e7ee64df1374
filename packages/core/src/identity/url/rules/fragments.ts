import { ARTICLE, STACK_EXCHANGE } from "./families.ts";
import type { FragmentRule } from "./rule.ts";

/** Fragments that name no entry. All others stay. Parameters in a fragment also go through the parameter rules. */
export const FRAGMENTS: readonly FragmentRule[] = [
  { name: "text-highlight", since: 1, fragment: /:~:.*/ },
  { name: "feed-fragment", since: 1, fragment: /^(?:ref|src|source|from|cmp)=(?:rss|atom|feed)$/i },
  { name: "foundry-fragment", since: 1, fragment: /^tk\.(?:rss|twt|fb|nl)_?[\w-]*$/ },
  { name: "ftag-fragment", since: 1, fragment: /^ftag=[\w-]+$/ },
  // API references have anchors of this shape too: "#.createStore".
  { name: "addthis", since: 1, path: ARTICLE, fragment: /^\.[T-Z](?=[\w-]{0,9}[A-Z\d])[\w-]{10}(?:\.[a-z_]+)?$/ },
  { name: "getsocial", since: 1, hosts: ".timesofisrael.com .datanami.com .sifted.eu", fragment: /^gs\.\w+$/ },
  { name: "sharethis", since: 1, fragment: /^sthash\.\w{8}(?:\.\w{8})?(?:\.dp[bu][sf])?$/ },
  { name: "tynt", since: 1, fragment: /^[ai]xzz\w{9}$/ },
  { name: "facebook-login", since: 1, fragment: /^_=_$/ },
  { name: "google-site-search", since: 1, fragment: /^gsc\.tab=0$/ },
  { name: "google-ad-overlay", since: 1, fragment: /^google_vignette$/ },
  { name: "amp-viewer-fragment", since: 1, fragment: /^aoh=\d+(?:&(?:csi|referrer|amp\w+)=[^&]*){0,8}$/ },
  { name: "read-more", since: 1, path: ARTICLE, fragment: /^more(?:-\d+)?$/ },
  { name: "top-of-page", since: 1, fragment: /^top$/ },
  { name: "empty-route", since: 1, fragment: /^!?\/?$/ },

  { name: "feed-name", since: 1, hosts: ".simonwillison.net", fragment: /^atom-[a-z-]+$/ },
  { name: "medium-fragment", since: 1, hosts: ".medium.com", fragment: /^\.[a-z0-9]{8,10}$/ },
  { name: "buzzfeed-fragment", since: 1, hosts: "buzzfeed.com buzzfeednews.com", fragment: /^\.\w+$/ },
  { name: "forbes-fragment", since: 1, hosts: "forbes.com", fragment: /^[0-9a-f]{10,12}$/ },
  { name: "gazeta-fragment", since: 1, hosts: ".gazeta.pl .wyborcza.pl .sport.pl", fragment: /^(?:s|do_w)=.*/i },
  {
    name: "ndtv-fragment",
    since: 1,
    hosts: ".ndtv.com .gadgets360.com",
    fragment: /^(?:publisher|pfrom)=[\w-]+$|^rss-.*/,
  },
  { name: "bbc-feed-position", since: 1, hosts: "bbc.com bbc.co.uk", fragment: /^\d{1,2}$/ },
  { name: "reply-count", since: 1, hosts: ".v2ex.com", path: /^\/t\//, fragment: /^reply\d+$/ },
  { name: "readme", since: 1, hosts: "github.com npmjs.com", fragment: /^readme$/ },
  { name: "youtube-time", since: 1, hosts: "youtube.com", path: /^\/watch$/, fragment: /^t=[\dhms]+$/ },
  { name: "wechat-fragment", since: 1, hosts: "mp.weixin.qq.com", fragment: /^(?:rd|wechat_redirect)$/ },
  // The path already names the answer.
  { name: "answer-anchor", since: 1, hosts: STACK_EXCHANGE, path: /^\/a\/\d+$/, fragment: /^\d+$/ },
];
