import { AMAZON, EBAY, GOOGLE, STACK_EXCHANGE } from "./families.ts";
import type { ParamRule } from "./rule.ts";

/** Share and placement tags of platforms and shops. A name that also drives a search is dropped on item pages only. */
export const PLATFORMS: readonly ParamRule[] = [
  // Video and audio
  { name: "youtube-share", since: 1, hosts: ".youtube.com", params: "si feature pp app ab_channel" },
  {
    // `lc` names a comment, and stays.
    name: "youtube-player",
    since: 1,
    hosts: ".youtube.com",
    path: /^\/watch$/,
    beside: "v",
    params: `list index t start end time_continue start_radio rv playnext rel autoplay controls mute loop modestbranding
      showinfo enablejsapi origin widget_referrer playsinline version wmode fs iv_load_policy cc_load_policy hd hl gl
      embeds_* source_ve_path annotation_id src_vid client nomobile themerefresh cbrd ucbcb`,
  },
  { name: "vimeo", since: 1, hosts: "vimeo.com", path: /^\/\d/, params: "share fl fe embedded source owner autoplay" },
  { name: "twitch", since: 1, hosts: ".twitch.tv", params: "tt_medium tt_content sr" },
  {
    name: "tiktok",
    since: 1,
    hosts: ".tiktok.com",
    params: `_r _t _d is_from_webapp is_copy_url sender_device sender_web_id web_id u_code tt_from share_app_id
      share_link_id social_sharing refer referer_url`,
  },
  {
    name: "tiktok-video",
    since: 1,
    hosts: "tiktok.com",
    path: /\/(?:video|photo)\/\d+$/,
    params: "lang q t source timestamp user_id sec_user_id share_item_id checksum preview_pb",
  },
  {
    name: "bilibili",
    since: 1,
    hosts: ".bilibili.com",
    params: `spm_id_from from_spmid vd_source from_source share_source share_medium share_plat share_tag share_from
      share_session_id unique_k bbid`,
  },
  { name: "spotify", since: 1, hosts: "open.spotify.com", params: "si context nd dl_branch dlsi pi go sp_cid" },
  { name: "soundcloud", since: 1, hosts: "soundcloud.com", params: "si ref in" },
  { name: "bandcamp", since: 1, hosts: ".bandcamp.com", path: /^\/(?:album|track)\//, params: "from search_*" },
  {
    // `i` names an episode or a track, and stays.
    name: "apple-media",
    since: 1,
    hosts: "apps.apple.com itunes.apple.com music.apple.com podcasts.apple.com books.apple.com tv.apple.com",
    params: "uo at ct pt mt ls itsct itscg ign-*",
  },
  { name: "netflix", since: 1, hosts: "netflix.com", path: /^\/(?:title|watch)\//, params: "trackid tctx trkid s" },
  { name: "imdb", since: 1, hosts: ".imdb.com", params: "ref_ pf_rd_*" },

  // Social networks
  { name: "x-share", since: 1, hosts: "x.com", params: "s t ref_src ref_url cxt mx" },
  { name: "x-post", since: 1, hosts: "x.com", path: /^\/i\/status\//, params: "lang src cn refsrc" },
  {
    name: "facebook",
    since: 1,
    hosts: ".facebook.com",
    params: `__cft__* __tn__ __xts__* _rdr _rdc rdid share_url ref refsrc refid fref hc_ref hc_location pnref paipv eav
      notif_id notif_t extid wtsid`,
  },
  { name: "instagram", since: 1, hosts: "instagram.com", params: "hl ig_rid ig_mid taken-by" },
  { name: "threads", since: 1, hosts: "threads.com", params: "xmt slof hl" },
  {
    name: "linkedin",
    since: 1,
    hosts: ".linkedin.com",
    params: `trk trkinfo trkemail trackingid refid lipi licu midtoken midsig eid otptoken rcm originalsubdomain
      original_referer`,
  },
  {
    name: "linkedin-job",
    since: 1,
    hosts: ".linkedin.com",
    path: /^\/jobs\/view\//,
    params: "position pagenum ebp alternatechannel recommendedflavor",
  },
  {
    name: "reddit",
    since: 1,
    hosts: "reddit.com",
    params: "share_id rdt ref ref_source ref_campaign correlation_id %24deep_link $deep_link $3p chainedposts",
  },
  { name: "reddit-thread", since: 1, hosts: "reddit.com", path: /^\/comments\//, params: "context st sh" },
  { name: "pinterest", since: 1, hosts: ".pinterest.com", path: /^\/pin\//, params: "mt nic_v2 nic_v3 lp" },
  { name: "tumblr", since: 1, hosts: ".tumblr.com", path: /\/\d{6}/, params: "source is_related_post" },
  { name: "quora", since: 1, hosts: ".quora.com", params: "share srid ch" },
  { name: "bluesky", since: 1, hosts: "bsky.app", params: "ref_src ref_url" },
  { name: "zhihu", since: 1, hosts: ".zhihu.com", params: "share_code" },
  {
    name: "wechat",
    since: 1,
    hosts: "mp.weixin.qq.com",
    path: /^\/s(?:\/|$)/,
    params: "chksm scene subscene srcid mpshare sharer_* clicktime enterid isappinstalled from",
  },

  // Writing and code
  {
    name: "medium",
    since: 1,
    hosts: ".medium.com towardsdatascience.com betterprogramming.pub levelup.gitconnected.com uxdesign.cc itnext.io",
    params: "source sk gi responsesopen",
  },
  {
    name: "substack",
    since: 1,
    hosts: ".substack.com",
    path: /^\/(?:home\/post|p)\//,
    params: "r s sd token publication_id post_id isfreemail triedredirect showwelcome showwelcomeonshare source",
  },
  // The same tags on a newsletter's own domain, known by the company that they keep.
  {
    name: "substack-mail",
    since: 1,
    path: /^\/p\/[^/]+$/,
    beside: "isFreemail",
    params: "r token publication_id post_id isfreemail triedredirect",
  },
  { name: "blogger-mobile", since: 1, hosts: ".blogspot.com .googleblog.com", params: "m", value: /^[01]$/ },
  { name: "blogger-share", since: 1, hosts: ".blogspot.com .googleblog.com", params: "spref" },
  { name: "wordpress-share", since: 1, hosts: ".wordpress.com", params: "share like_comment" },
  { name: "mailchimp-archive", since: 1, hosts: "mailchi.mp .campaign-archive.com", params: "e" },
  { name: "wix-mail", since: 1, hosts: "shoutout.wix.com", path: /^\/so\//, params: "cid" },
  { name: "douban", since: 1, hosts: ".douban.com", params: "dt_dapp dt_platform" },
  { name: "wikipedia", since: 1, hosts: ".wikipedia.org", params: "wprov useskin" },
  { name: "product-hunt", since: 1, hosts: "producthunt.com dev.to hackernoon.com indiehackers.com", params: "ref" },
  {
    name: "github-notification",
    since: 1,
    hosts: "github.com",
    params: "notification_referrer_id email_source email_token ref_cta ref_loc ref_page",
  },
  { name: "github-readme-tab", since: 1, hosts: "github.com", params: "tab", value: /^readme-ov-file$/ },
  { name: "gitlab", since: 1, hosts: "gitlab.com", params: "ref_type", value: /^heads$/ },
  {
    name: "stack-exchange",
    since: 1,
    hosts: STACK_EXCHANGE,
    path: /^\/(?:questions|a)\/\d/,
    params: "rq lq r cb noredirect atw",
  },
  { name: "microsoft", since: 1, hosts: ".microsoft.com .xbox.com .windows.com", params: "ocid icid" },
  {
    name: "aws",
    since: 1,
    hosts: ".aws.amazon.com",
    params: "trk trkcampaign sc_channel sc_campaign sc_medium sc_outcome sc_geo sc_country sc_publisher ref_ nc1 nc2",
  },
  { name: "nvidia", since: 1, hosts: ".nvidia.com", params: "ncid nvid" },
  { name: "google-docs", since: 1, hosts: "docs.google.com drive.google.com sites.google.com", params: "usp ouid" },
  { name: "google-play", since: 1, hosts: "play.google.com", params: "pcampaignid referrer pli" },
  { name: "google-news", since: 1, hosts: "news.google.com", path: /\/articles\//, params: "oc hl gl ceid" },
  {
    name: "google-search",
    since: 1,
    hosts: GOOGLE,
    path: /^\/search$/,
    params: "ved ei sa sca_esv sxsrf oq aqs gs_l gs_lp gs_lcp gs_lcrp sclient sourceid client rlz uact biw bih iflsig",
  },
  { name: "notion", since: 1, hosts: "notion.so .notion.site", params: "pvs" },

  // Shops and listings
  {
    name: "amazon",
    since: 1,
    hosts: AMAZON,
    params: `ref ref_ tag linkcode linkid ascsubtag asc_* camp creative creativeasin pf_rd_* pd_rd_* content-id qid sr
      crid sprefix dib dib_tag _encoding social_share`,
  },
  {
    // `smid` and `m` name a seller's offer, and stay.
    name: "amazon-product",
    since: 1,
    hosts: AMAZON,
    path: /^\/dp\//,
    params:
      "keywords s th psc ie dchild spla sp_csd refrid rnid refinements hv* mcid adgrpid starsleft language __mk_*",
  },
  {
    // `var` names a variation, and stays.
    name: "ebay",
    since: 1,
    hosts: EBAY,
    path: /^\/itm\//,
    params: `_trksid _trkparms _skw hash itmmeta itmprp amdata epid mkevt mkcid mkrid campid toolid customid ssspo sssrc
      ssuid widget_ver media`,
  },
  {
    name: "etsy",
    since: 1,
    hosts: "etsy.com",
    path: /\/listing\//,
    params: "ref click_key click_sum ga_* frs sts pro organic_search_click plkey content_source logging_key",
  },
  {
    name: "aliexpress",
    since: 1,
    hosts: ".aliexpress.com .aliexpress.us",
    path: /^\/item\//,
    params: "spm scm scm_id scm-url pvid algo_* aff_* pdp_npi pdp_ext_f gps-id sk terminal_id gatewayadapt utparam*",
  },
  {
    // Keeps pdp_ext_f, which carries the product's variant.
    name: "aliexpress-2",
    since: 2,
    replaces: "aliexpress",
    hosts: ".aliexpress.com .aliexpress.us",
    path: /^\/item\//,
    params: "spm scm scm_id scm-url pvid algo_* aff_* pdp_npi gps-id sk terminal_id gatewayadapt utparam*",
  },
  { name: "walmart", since: 1, hosts: "walmart.com", path: /^\/ip\//, params: "ath* from wmlspartner classtype" },
  { name: "shopify-search", since: 1, path: /\/products\/[^/]+$/, beside: "_ss", params: "_pos _sid _ss _psq _fid _v" },
  { name: "steam", since: 1, hosts: "store.steampowered.com", params: "snr curator_clanid" },
  { name: "kickstarter", since: 1, hosts: "kickstarter.com", path: /^\/projects\//, params: "ref" },
  { name: "eventbrite", since: 1, hosts: "eventbrite.com eventbrite.co.uk", params: "aff" },
  { name: "meetup", since: 1, hosts: "meetup.com", params: "recid recsource searchid eventorigin" },
  {
    name: "goodreads",
    since: 1,
    hosts: "goodreads.com",
    path: /^\/book\/show\//,
    params: "from_search from_srp qid rank ac ref",
  },
  {
    name: "airbnb",
    since: 1,
    hosts: "airbnb.com",
    path: /^\/rooms\//,
    params: "source_impression_id unique_share_id federated_search_id previous_page_section_name s",
  },
  {
    name: "indeed",
    since: 1,
    hosts: ".indeed.com",
    path: /^\/(?:viewjob|rc\/clk)$/,
    beside: "jk",
    params: "from tk vjs advn adid rtk t c l q",
  },
  { name: "job-boards", since: 1, params: "gh_src lever-source* lever-origin" },
];
