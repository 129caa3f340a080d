<?xml version="1.0" encoding="UTF-8"?>
{% if parts %}
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for part in parts %}
<sitemap><loc>{{ site.base_url }}{{ part }}</loc></sitemap>
{% endfor %}
</sitemapindex>
{% else %}
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for page in pages %}
<url><loc>{{ site.base_url }}{{ page }}</loc></url>
{% endfor %}
</urlset>
{% endif %}
