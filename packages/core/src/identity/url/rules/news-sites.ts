import { ARTICLE } from "./families.ts";
import type { ParamRule } from "./rule.ts";

/** Publishers' feed, newsletter and share tags. A name that could be an id is dropped on articles only. */
export const NEWS_SITES: readonly ParamRule[] = [
  // North America
  {
    name: "nytimes",
    since: 1,
    hosts: ".nytimes.com",
    path: ARTICLE,
    params: `smid smtyp partner emc _r ref referringsource unlocked_article_code ugrp sgrp pvid mwrsm hp rss
      searchresultposition campaign_id instance_id segment_id regi_id user_id nl te`,
  },
  {
    name: "washington-post",
    since: 1,
    hosts: ".washingtonpost.com",
    params: "itid wpisrc wpmk wpmm wprss pwapi_token postshare noredirect",
  },
  {
    name: "dow-jones",
    since: 1,
    hosts: ".wsj.com .barrons.com .marketwatch.com .fnlondon.com",
    path: ARTICLE,
    params: "mod reflink st siteid gaa_*",
  },
  {
    name: "bloomberg",
    since: 1,
    hosts: ".bloomberg.com",
    params: "srnd sref cmpid leadsource in_source embedded-checkout accesstoken",
  },
  { name: "reuters", since: 1, hosts: ".reuters.com", params: "taid feedtype feedname rpc" },
  { name: "ap", since: 1, hosts: "apnews.com", params: "taid" },
  { name: "cnn", since: 1, hosts: ".cnn.com", path: ARTICLE, params: "eref iid hpt cid sr" },
  { name: "cnbc", since: 1, hosts: ".cnbc.com", params: "__source par qsearchterm taid" },
  { name: "nbc", since: 1, hosts: ".nbcnews.com .msnbc.com .today.com", path: ARTICLE, params: "cid icid taid" },
  { name: "abc-news", since: 1, hosts: "abcnews.go.com abcnews.com", path: ARTICLE, params: "cid" },
  {
    name: "cbs-and-cnet",
    since: 1,
    hosts: `.cbsnews.com .cbssports.com .cnet.com .zdnet.com .gamespot.com .techrepublic.com .tvguide.com
      .metacritic.com .paramountplus.com .insideedition.com`,
    path: ARTICLE,
    params: "ftag intcid linkid",
  },
  { name: "fox", since: 1, hosts: ".foxnews.com .foxbusiness.com", params: "cmpid" },
  { name: "npr", since: 1, hosts: "npr.org", path: ARTICLE, params: "ft f sc live" },
  { name: "politico", since: 1, hosts: ".politico.com .politico.eu", path: ARTICLE, params: "nname nid nrid nlid cid" },
  { name: "forbes", since: 1, hosts: "forbes.com", params: "sh ss ctpv" },
  { name: "time", since: 1, hosts: "time.com fortune.com people.com", path: ARTICLE, params: "xid iid" },
  { name: "usa-today", since: 1, hosts: ".usatoday.com", params: "csp gnt-cfr tbref taid" },
  { name: "la-times", since: 1, hosts: "latimes.com chicagotribune.com", params: "track _amp" },
  { name: "atlantic", since: 1, hosts: "theatlantic.com", params: "gift taid" },
  { name: "axios", since: 1, hosts: "axios.com", path: ARTICLE, params: "stream" },
  { name: "insider", since: 1, hosts: ".businessinsider.com .insider.com", path: ARTICLE, params: "r ir op" },
  {
    name: "conde-nast",
    since: 1,
    hosts: `wired.com wired.co.uk newyorker.com vanityfair.com vogue.com gq.com pitchfork.com bonappetit.com
      arstechnica.com epicurious.com cntraveler.com`,
    params: "mbid bxid cndid esrc hasha hashb hashc",
  },
  {
    name: "yahoo",
    since: 1,
    hosts: ".yahoo.com .engadget.com .techcrunch.com .aol.com .huffpost.com .huffingtonpost.com .huffingtonpost.co.uk",
    params: "ncid .tsrc tsrc tpcc",
  },
  { name: "msn", since: 1, hosts: ".msn.com", path: ARTICLE, params: "ocid cvid ei pc li srcref" },
  { name: "espn", since: 1, hosts: ".espn.com .espn.co.uk .espncricinfo.com", params: "ex_cid appsrc" },
  { name: "the-verge", since: 1, hosts: "theverge.com vox.com", params: "view_token ueid" },
  {
    name: "seeking-alpha",
    since: 1,
    hosts: "seekingalpha.com fool.com",
    path: ARTICLE,
    params: "source feed_item_type",
  },
  { name: "epoch-times", since: 1, hosts: "theepochtimes.com", params: "ea_src ea_med src_src src_cmp" },
  {
    name: "national-geographic",
    since: 1,
    hosts: "nationalgeographic.com",
    path: ARTICLE,
    params: "cmpid rid loggedin rnd",
  },
  {
    name: "foundry",
    since: 1,
    hosts: "pcworld.com macworld.com computerworld.com infoworld.com",
    path: ARTICLE,
    params: "tk",
  },
  { name: "cbc", since: 1, hosts: ".cbc.ca", params: "cmp __vfz" },
  { name: "globe-and-mail", since: 1, hosts: "theglobeandmail.com", params: "cmpid" },

  // Britain and Ireland
  {
    name: "bbc",
    since: 1,
    hosts: ".bbc.com .bbc.co.uk",
    params: "at_* ocid intlink_from_url link_location",
  },
  { name: "guardian", since: 1, hosts: ".theguardian.com .guardian.co.uk", params: "cmp cmp_tu cmp_bunit" },
  {
    name: "daily-mail",
    since: 1,
    hosts: ".dailymail.co.uk .dailymail.com .metro.co.uk .thisismoney.co.uk .inews.co.uk",
    params: "ito ico",
  },
  {
    name: "financial-times",
    since: 1,
    hosts: ".ft.com",
    params: "ftcamp segmentid sharetype accesstoken emailid desktop trk",
  },
  { name: "economist", since: 1, hosts: ".economist.com", params: "fsrc giftid" },
  { name: "telegraph", since: 1, hosts: ".telegraph.co.uk", params: "icid li_source li_medium" },
  { name: "the-times", since: 1, hosts: "thetimes.com thetimes.co.uk", params: "sharetoken" },
  { name: "sky-news", since: 1, hosts: "news.sky.com", params: "dcmp" },
  { name: "reach", since: 1, hosts: "mirror.co.uk express.co.uk", params: "int_source int_medium int_campaign" },
  { name: "the-register", since: 1, hosts: "theregister.com", params: "td" },

  // Continental Europe
  { name: "spiegel", since: 1, hosts: ".spiegel.de .manager-magazin.de", params: "sara_ref sara_ecid ref" },
  { name: "faz", since: 1, hosts: ".faz.net", params: "gepc" },
  { name: "welt", since: 1, hosts: ".welt.de", path: ARTICLE, params: "cid icid" },
  { name: "sueddeutsche", since: 1, hosts: ".sueddeutsche.de", params: "reduced" },
  { name: "deutsche-welle", since: 1, hosts: ".dw.com", params: "maca" },
  { name: "nzz", since: 1, hosts: ".nzz.ch", params: "mktcid mktcval" },
  { name: "le-monde", since: 1, hosts: ".lemonde.fr", params: "lmd_*" },
  { name: "el-pais", since: 1, hosts: ".elpais.com", path: ARTICLE, params: "ssm rel" },
  {
    name: "repubblica",
    since: 1,
    hosts: ".repubblica.it .lastampa.it .corriere.it",
    path: ARTICLE,
    params: "ref rss refresh_ce",
  },
  {
    name: "polish-portals",
    since: 1,
    hosts: ".interia.pl .rmf24.pl .onet.pl .wp.pl",
    path: ARTICLE,
    params: "parametr srcc",
  },
  { name: "epoznan", since: 1, hosts: "epoznan.pl", params: "rss" },

  // Asia, the Middle East and Oceania
  { name: "al-jazeera", since: 1, hosts: ".aljazeera.com .aljazeera.net", params: "traffic_source" },
  { name: "scmp", since: 1, hosts: "scmp.com", path: ARTICLE, params: "module pgtype share" },
  { name: "cna", since: 1, hosts: "channelnewsasia.com", path: ARTICLE, params: "cid" },
  { name: "india-times", since: 1, hosts: ".indiatimes.com", path: /\.cms$/, params: "from" },
  { name: "ndtv", since: 1, hosts: ".ndtv.com", params: "pfrom" },
  { name: "nikkei", since: 1, hosts: ".nikkei.com", params: "n_cid" },
  { name: "asahi", since: 1, hosts: ".asahi.com", path: ARTICLE, params: "ref iref" },
  { name: "yahoo-japan", since: 1, hosts: "news.yahoo.co.jp", params: "source" },
  { name: "nine", since: 1, hosts: "smh.com.au theage.com.au afr.com nzherald.co.nz", path: ARTICLE, params: "ref" },

  // Journals
  { name: "nature", since: 1, hosts: "nature.com link.springer.com", beside: "error", params: "error code" },
  { name: "nature-mail", since: 1, hosts: "nature.com link.springer.com", params: "sap-outbound-id" },
  {
    name: "sciencedirect",
    since: 1,
    hosts: "sciencedirect.com cell.com thelancet.com",
    params: "dgcid via%3dihub rss",
  },
  {
    name: "atypon",
    since: 1,
    hosts: `.onlinelibrary.wiley.com science.org pnas.org tandfonline.com journals.sagepub.com dl.acm.org pubs.acs.org
      nejm.org`,
    path: /^\/doi\//,
    params: "af ai mi rss ref cookieset query",
  },
  {
    name: "silverchair",
    since: 1,
    hosts: "academic.oup.com jamanetwork.com pubs.geoscienceworld.org",
    params: "rss redirectedfrom login",
  },
  { name: "preprints", since: 1, hosts: "biorxiv.org medrxiv.org", params: "rss" },
  { name: "pubmed", since: 1, hosts: "pubmed.ncbi.nlm.nih.gov", path: /^\/\d+$/, params: "fc ff v dopt" },

  {
    name: "publisher-feed-marker",
    since: 1,
    hosts: `.tvn24.pl .engadget.com .yahoo.com .macrumors.com .theathletic.com .nytimes.com .thedailybeast.com
      .thestar.com .sfgate.com .fastcompany.com .inc.com .entrepreneur.com .newscientist.com .livescience.com
      .computerweekly.com .techtarget.com .ilsole24ore.com .derstandard.at .tagesschau.de .rte.ie .straitstimes.com
      .thehindu.com .japantimes.co.jp .mainichi.jp .yomiuri.co.jp .cnet.com .zdnet.com .coindesk.com .ign.com`,
    params: "source src ref from partner feed",
    value: /^rss/i,
  },
];
