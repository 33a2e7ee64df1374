import { HEADLINE } from "./families.ts";
import type { ParamRule } from "./rule.ts";

/**
 * Parameters that mean the same on every host. A name belongs here only if its vendor coined it. Those that some site
 * uses for its own ids (cid, ad_id, campaign_id, ocid, mbid, ncid, tag) belong to sites, or need a telling value.
 */
export const TRACKERS: readonly ParamRule[] = [
  {
    name: "utm",
    since: 1,
    params: "utm_*",
    // On a map, UTM is a coordinate system.
    except: "utm_zone utm_band utm_x utm_y utm_e utm_n utm_east utm_north utm_easting utm_northing",
  },

  // Advertising click ids
  {
    name: "google-ads",
    since: 1,
    params: "gclid gclsrc dclid gbraid wbraid gad_source gad_campaignid srsltid gclaw gcldc",
  },
  { name: "microsoft-ads", since: 1, params: "msclkid msockid" },
  {
    name: "meta-ads",
    since: 1,
    params: "fbclid fbadid fb_action_ids fb_action_types fb_ref fb_source mibextid igshid igsh sfnsn",
  },
  { name: "x-ads", since: 1, params: "twclid __twitter_impression" },
  { name: "x-embed", since: 1, params: "ref_src", value: /^twsrc/ },
  { name: "social-ads", since: 1, params: "ttclid li_fat_id rdt_cid qclid ndclid" },
  { name: "social-ad-tokens", since: 1, params: "sccid epik", value: /^[\w-]{30}/ },
  { name: "native-ads", since: 1, params: "tblci dicbo oborigurl ob_click_id outbrainclickid adroll_fpc cto_pld" },
  { name: "yandex-and-yahoo-ads", since: 1, params: "yclid ysclid ymclid _openstat rb_clickid vmcid yj_r" },
  { name: "asian-ads", since: 1, params: "bd_vid gdt_vid qz_gdt ldtag_cl napm n_media n_ad_group n_campaign_type" },
  { name: "adobe-ads", since: 1, params: "s_kwcid" },
  { name: "adobe-click", since: 1, params: "ef_id", value: /:|%3A/ },
  { name: "marin", since: 1, params: "mkwid pcrid", beside: "mkwid" },
  {
    name: "hubspot-ads",
    since: 1,
    params: "hsa_acc hsa_ad hsa_cam hsa_grp hsa_kw hsa_la hsa_mt hsa_net hsa_ol hsa_src hsa_tgt hsa_ver",
  },
  { name: "ad-attribution", since: 1, params: "wickedid wickedsource tw_source tw_adid tw_campaign nb_klid" },

  // Affiliate networks
  { name: "impact", since: 1, params: "irclickid irgwc ir_campaignid ir_adid ir_partnerid afsrc" },
  { name: "cj", since: 1, params: "cjevent cjdata" },
  { name: "awin", since: 1, params: "awc", value: /^\d+_\d+_/ },
  { name: "rakuten", since: 1, params: "ranmid raneaid ransiteid" },
  { name: "valuecommerce", since: 1, params: "vc_lpp" },
  { name: "godatafeed", since: 1, params: "gdfms gdftrk gdffi" },
  { name: "affiliate-clicks", since: 1, params: "zanpid tduid admitad_uid wgexpiry ps_xid ps_partner_key" },
  { name: "shareasale", since: 1, params: "sscid", value: /^[a-z\d]{2}k\d_/ },

  // E-mail platforms
  { name: "mailchimp", since: 1, params: "mc_cid mc_eid mc_tc" },
  { name: "mailchimp-goal", since: 1, params: "goal", value: /^0_[0-9a-f]{10}-/ },
  { name: "mailchimp-campaign", since: 1, params: "ct", value: /^t\(/ },
  {
    name: "hubspot",
    since: 1,
    params: "_hsenc _hsmi __hstc __hssc __hsfp hsctatracking hsctaattrib hss_channel",
  },
  // In the web view of an e-mail, the token is all that names the message.
  { name: "marketo", since: 1, path: /^(?!.*webview)/i, params: "mkt_tok" },
  { name: "klaviyo", since: 1, params: "_kx _ke" },
  { name: "omeda", since: 1, params: "oly_enc_id oly_anon_id" },
  { name: "vero", since: 1, params: "vero_id vero_conv" },
  { name: "mailerlite", since: 1, params: "ml_subscriber ml_subscriber_hash" },
  { name: "kit", since: 1, params: "ck_subscriber_id sh_kit" },
  { name: "drip", since: 1, params: "__s" },
  { name: "activecampaign", since: 1, params: "vgo_ee" },
  { name: "beehiiv", since: 1, params: "_bhlid" },
  { name: "blueshift", since: 1, params: "bsft_*" },
  { name: "eloqua", since: 1, params: "elq elqtrack elqtrackid elqaid elqat elqak elqcampaignid elq_mid elq_cid" },
  { name: "salesforce", since: 1, params: "sfmc_id sfmc_sub sfmc_activityid" },
  { name: "exacttarget", since: 1, params: "et_rid et_cid", beside: "et_rid" },
  { name: "acoustic", since: 1, params: "spmailingid spuserid spjobid spreportid", beside: "spMailingID" },
  { name: "listrak", since: 1, params: "trk_contact trk_msg trk_module trk_sid trk_link", beside: "trk_msg" },
  { name: "emarsys", since: 1, params: "sc_src sc_lid sc_uid sc_llid sc_eh sc_customer", beside: "sc_src" },
  { name: "dotdigital", since: 1, params: "dm_i dm_t" },
  { name: "bronto", since: 1, params: "_bta_tid _bta_c" },
  { name: "omnisend", since: 1, params: "omnisendcontactid" },
  { name: "springbot", since: 1, params: "redirect_log_mongo_id redirect_mongo_id sb_referer_host" },
  {
    name: "squarespace",
    since: 1,
    params: "ss_source ss_campaign_id ss_campaign_name ss_campaign_sent_date ss_email_id",
    beside: "ss_source",
  },
  { name: "keap", since: 1, params: "inf_contact_key" },
  { name: "mindbox", since: 1, params: "mindbox-click-id mindbox-message-key" },
  { name: "dynamics", since: 1, params: "msdynttrid msdynmkt_trackingcontext _cldee" },
  { name: "action-network", since: 1, params: "can_id", value: /^[0-9a-f]{32}$/, beside: "email_referrer" },
  { name: "sms-campaigns", since: 1, params: "sms_click sms_source sms_uph" },

  // Analytics
  {
    name: "google-analytics",
    since: 1,
    params: `_ga _gl _gac ga_source ga_medium ga_campaign ga_term ga_content ga_place
      __utma __utmb __utmc __utmk __utmv __utmx __utmz`,
  },
  {
    name: "matomo",
    since: 1,
    params: "mtm_* matomo_* piwik_campaign piwik_kwd piwik_keyword pk_cpn pk_kwd",
  },
  // "pk" is also short for primary key.
  { name: "matomo-campaign", since: 1, params: "pk_campaign pk_keyword pk_source pk_medium", value: /\D/ },
  { name: "matomo-detail", since: 1, params: "pk_content pk_cid pk_vid", beside: "pk_campaign" },
  {
    name: "piano",
    since: 1,
    params: `xtor at_medium at_campaign at_campaign_type at_creation at_variant at_format at_channel at_platform
      at_emailtype at_send_date at_recipient_id at_recipient_list at_link_id at_link_type at_link_origin at_ptr_name
      at_ptr_type at_bbc_team at_custom*`,
  },
  { name: "adobe-analytics", since: 1, params: "adobe_mc adobe_mc_ref adobe_mc_sdid sc_cmp intcmp" },
  { name: "adobe-campaign", since: 1, params: "s_cid sc_cid", value: /\D/ },
  { name: "webtrends", since: 1, params: "wt.mc_id wt.mc_ev wt.srch wt.tsrc wt.z_* wt.nav wt.ac" },
  { name: "mapp", since: 1, params: "wt_mc wt_zmc wt_ref wtrid wtmc" },
  { name: "comscore", since: 1, params: "ns_campaign ns_mchannel ns_source ns_linkname ns_fee" },
  { name: "coremetrics", since: 1, params: "cm_mmc cm_mmca* cm_sp" },
  { name: "coremetrics-vendor", since: 1, params: "cm_ven cm_cat cm_pla cm_ite", beside: "cm_ven" },
  { name: "etracker", since: 1, params: "etcc_*" },
  { name: "internal-campaigns", since: 1, params: "itm_source itm_medium itm_campaign itm_content itm_term" },
  { name: "baidu-analytics", since: 1, params: "hmsr hmpl hmcu hmkw hmci" },
  { name: "alibaba-spm", since: 1, params: "spm", value: /^[\w-]+\.[\w-]+\.[\w-]+\./ },
  { name: "branch", since: 1, params: "_branch_match_id _branch_referrer" },
  { name: "adjust", since: 1, params: "adjust_referrer adjust_tracker adjust_campaign adjust_adgroup adjust_creative" },
  { name: "segment", since: 1, params: "ajs_aid ajs_uid" },
  { name: "yahoo-consent", since: 1, params: "guccounter guce_referrer guce_referrer_sig _guc_consent_skip" },
  { name: "social-publishing", since: 1, params: "echobox hootpostid soc_src soc_trk sr_share" },
  { name: "cloudflare-challenge", since: 1, params: "__cf_chl_*" },
  { name: "amp-viewer", since: 1, params: "amp_js_v amp_gsa amp_tf amp_ct ampshare usqp" },
  { name: "session-id", since: 1, params: "phpsessid jsessionid" },
  { name: "phpbb-session", since: 1, path: /\/view(?:topic|forum)\.php$/, params: "sid", value: /^[0-9a-f]{32}$/ },

  // Ordinary names, given away by their value or by a path that already names the article
  { name: "medium-feed", since: 1, params: "source", value: /^rss-[-0-9a-f]{8,30}--\d$/ },
  { name: "highwire-feed", since: 1, path: /\/content\//, params: "rss", value: /^1$/ },
  {
    name: "feed-marker",
    since: 1,
    path: HEADLINE,
    params: "ref referrer source src from via origin cmp campaign traffic_source",
    value: /^(?:rss|rss[-_]?feed|atom|feed)$/i,
  },
  { name: "feed-flag", since: 1, path: HEADLINE, params: "rss from_rss fromrss", value: /^(?:1|true|yes)$/ },
  {
    name: "referrer-marker",
    since: 1,
    path: HEADLINE,
    params: "ref",
    value: /^(?:hn|hackernews|producthunt|newsletter|[a-z0-9-]+\.ghost\.io)$/,
  },
  {
    name: "article-campaign",
    since: 1,
    path: HEADLINE,
    params: "cmpid icid ncid intcid",
    value: /^(?:rss|[a-z]{2,}[-_:.][a-z]{2})/i,
  },
  { name: "amp-flag", since: 1, path: HEADLINE, params: "amp", value: /^(?:1|true|)$/ },
  { name: "amp-output", since: 1, params: "outputtype", value: /^amp$/ },
];
