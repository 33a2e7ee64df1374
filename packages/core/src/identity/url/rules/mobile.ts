import type { LabelRule, PathRule } from "./rule.ts";

const FIRST_LABEL = /^[^.]+\./;

/** Mobile and AMP editions, by name: on an unknown site `m.` may be a tenant and `/amp` a product. */
export const MOBILE: readonly (LabelRule | PathRule)[] = [
  {
    name: "mobile-host",
    since: 1,
    hosts: `m.youtube.com m.facebook.com mbasic.facebook.com mobile.facebook.com touch.facebook.com web.facebook.com
      mobile.twitter.com m.twitter.com mobile.x.com m.reddit.com m.imdb.com m.twitch.tv m.vk.com m.ok.ru m.tiktok.com
      m.soundcloud.com m.flickr.com m.imgur.com m.linkedin.com m.yelp.com m.fanfiction.net m.webtoons.com m.habr.com
      m.ebay.com m.ebay.co.uk m.ebay.de m.aliexpress.com m.alibaba.com m.bilibili.com m.blog.naver.com m.xkcd.com
      mobile.nytimes.com mobile.reuters.com m.bbc.com m.bbc.co.uk m.huffpost.com m.spiegel.de m.faz.net m.heise.de
      m.bild.de m.focus.de m.dw.com m.france24.com mobile.lemonde.fr m.jpost.com m.ndtv.com m.hindustantimes.com
      m.economictimes.com m.thehindu.com mobile.abc.net.au m.scmp.com m.koreaherald.com m.phys.org m.gsmarena.com
      m.investing.com m.mlb.com m.espn.com m.independent.ie m.interia.pl m.lenta.ru m.dailymotion.com`,
    dropLabel: FIRST_LABEL,
  },
  {
    name: "wikimedia-mobile",
    since: 1,
    hosts: `.m.wikipedia.org .m.wiktionary.org .m.wikibooks.org .m.wikinews.org .m.wikiquote.org .m.wikisource.org
      .m.wikiversity.org .m.wikivoyage.org .m.wikimedia.org m.wikidata.org m.mediawiki.org`,
    dropLabel: /\bm\.(?=[a-z]+\.org$)/,
  },
  {
    name: "amp-host",
    since: 1,
    hosts: `amp.theguardian.com amp.reddit.com amp.ft.com amp.scmp.com amp.dw.com amp.france24.com amp.rfi.fr
      amp.usatoday.com amp.smh.com.au amp.theage.com.au amp.abc.net.au amp.welt.de amp.lefigaro.fr amp.economist.com
      amp.businessinsider.com amp.theatlantic.com amp.axios.com amp.cnn.com amp.marca.com amp.elmundo.es`,
    dropLabel: FIRST_LABEL,
  },
  { name: "cnn-amp", since: 1, hosts: "cnn.com", path: /^\/cnn(?=\/\d{4}\/)/, to: "" },
  { name: "bbc-amp", since: 1, hosts: "bbc.com", path: /\.amp$|\/amp(?=\/)/, to: "" },
  { name: "amp-extension", since: 1, hosts: "nytimes.com foxnews.com", path: /\.amp(?=\.html$|$)/, to: "" },
  {
    name: "amp-prefix",
    since: 1,
    hosts: "cnbc.com cbsnews.com news.sky.com aljazeera.com theverge.com vox.com wsj.com",
    path: /^(?:\/platform)?\/amp(?=\/[^/]+\/)/,
    to: "",
  },
  // A dated permalink, as WordPress writes it, followed by /amp.
  { name: "amp-suffix", since: 1, path: /^(\/\d{4}\/\d\d(?:\/\d\d)?\/[^/-]+-[^/]+)\/amp$/, to: "$1" },
];
