<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>Example Engineering</title>
    <link>https://blog.example/</link>
    <description>A made-up feed for trying seen</description>
    <item>
      <title>Queues without surprises</title>
      <link>https://blog.example/queues?utm_source=rss</link>
      <guid isPermaLink="false">103</guid>
      <pubDate>Sat, 20 Jun 2026 09:00:00 GMT</pubDate>
      <description>What at-least-once delivery asks of a receiver.</description>
    </item>
    <item>
      <title>Version 2.0 is out</title>
      <link>https://blog.example/version-2?utm_source=rss</link>
      <guid isPermaLink="false">102</guid>
      <pubDate>Thu, 18 Jun 2026 09:00:00 GMT</pubDate>
      <description>&lt;p&gt;Faster starts, and a smaller install.&lt;/p&gt;</description>
    </item>
    <item>
      <title>Hello, world</title>
      <link>https://blog.example/hello?utm_source=rss</link>
      <guid isPermaLink="false">101</guid>
      <pubDate>Mon, 15 Jun 2026 09:00:00 GMT</pubDate>
      <description>Why this blog exists.</description>
    </item>
  </channel>
</rss>
