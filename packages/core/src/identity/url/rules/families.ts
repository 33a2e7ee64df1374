import type { Words } from "./rule.ts";

// Hosts and shapes that several rules share. They are part of those rules, so they never change either.
// Country domains are spelled out: a wildcard would trust "amazon.example".

export const AMAZON: Words = `amazon.com amazon.ca amazon.com.mx amazon.com.br amazon.co.uk amazon.ie amazon.de
  amazon.fr amazon.it amazon.es amazon.nl amazon.com.be amazon.se amazon.pl amazon.com.tr amazon.ae amazon.sa amazon.eg
  amazon.co.za amazon.in amazon.co.jp amazon.cn amazon.sg amazon.com.au`;

export const EBAY: Words = `ebay.com ebay.ca ebay.co.uk ebay.ie ebay.de ebay.at ebay.ch ebay.fr ebay.it ebay.es ebay.nl
  ebay.pl ebay.com.au`;

export const GOOGLE: Words = `google.com google.ca google.com.mx google.com.br google.com.ar google.cl google.co.uk
  google.ie google.de google.at google.ch google.fr google.be google.nl google.it google.es google.pt google.pl
  google.cz google.se google.no google.dk google.fi google.ru google.com.ua google.com.tr google.co.il google.co.za
  google.co.in google.co.id google.co.jp google.co.kr google.com.hk google.com.tw google.com.sg google.com.au
  google.co.nz`;

export const STACK_EXCHANGE: Words = `.stackoverflow.com .stackexchange.com .superuser.com .serverfault.com
  .askubuntu.com .mathoverflow.net stackapps.com`;

/** A path that ends in a headline of four words or more: it names one article, whatever the query says. */
export const HEADLINE: RegExp = /\/(?:[^/.-]+-){3}[^/.]+(?:\.html?)?$/;

/** A path with a date, an id or a slug. Elsewhere, as in `/rss.php?f=1004`, a short parameter may name the page. */
export const ARTICLE: RegExp = /\d{4}|-[^/-]+-/;
