"""A Scrapy pipeline that posts each item that no earlier crawl has posted, and a spider to show it with.

Usage: scrapy runspider new_listings.py -a url=PAGE -s WEBHOOK_URL=…
"""

import json
import logging
from urllib.request import Request, urlopen

import scrapy
from itemadapter import ItemAdapter
from seen_tracker import Tracker

logger = logging.getLogger(__name__)


class PostNewItems:
    """A crawl is one batch, so that its items are judged together and its posts are paced."""

    def __init__(self, crawler):
        self.consumer = crawler.spidercls.name
        self.webhook = crawler.settings["WEBHOOK_URL"]
        self.items = []

    @classmethod
    def from_crawler(cls, crawler):
        return cls(crawler)

    def process_item(self, item, spider=None):
        # The queue keeps the item whole, so a failed post is tried again even if the site drops the item.
        self.items.append(ItemAdapter(item).asdict())
        return item

    def close_spider(self, spider=None):
        with Tracker(updates="ignore") as seen:
            result = seen.process(self.consumer, self.items, self.post, delay="1s", queue=True)
        for failure in result.failed:
            logger.error("Not posted yet: %s: %s", failure.item.get("url"), failure.error)

    def post(self, item, context):
        headers = {"Content-Type": "application/json", "Idempotency-Key": context.idempotency_key}
        request = Request(self.webhook, json.dumps(item, default=str).encode(), headers)
        with urlopen(request, timeout=30) as response:
            if response.url != request.full_url:
                raise OSError("The webhook redirected the post, and so has not taken it.")


class Listing(scrapy.Item):
    url = scrapy.Field()
    title = scrapy.Field()


class ListingsSpider(scrapy.Spider):
    name = "listings"
    custom_settings = {"ITEM_PIPELINES": {PostNewItems: 900}, "DOWNLOAD_DELAY": 1, "TELNETCONSOLE_ENABLED": False}

    def __init__(self, url, **more):
        super().__init__(start_urls=[url], **more)

    def parse(self, response):
        for link in response.css("article a"):
            yield Listing(url=response.urljoin(link.attrib["href"]), title=link.css("::text").get())
