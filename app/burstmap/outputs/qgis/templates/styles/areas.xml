{% import "parts.xml" as p %}
{% call p.renderer([("Top five events", "rank <= 5", 0)]) %}
  {# No fill, which would change the shades of the choropleth below. #}
  {{ p.fill(0, "0,0,0,0", p.NEW ~ ",130", 0.22) }}
{% endcall %}
{% call p.tip("place_name") %}{{ p.paragraph("synopsis") }}{% endcall %}
