{% import "parts.xml" as p %}
{# Close up, a country's outline would only paint its coasts red. #}
{% set rules = [
  ("Top five events", "rank <= 5 AND place_level <> 'country'", 0),
  ("Those in a whole country", "rank <= 5 AND place_level = 'country'", 0, 12000000),
] %}
{% call p.renderer(rules) %}
  {# No fill, which would change the shades of the choropleth below. #}
  {% for _ in rules %}{{ p.fill(loop.index0, "0,0,0,0", p.NEW ~ ",130", 0.22) }}{% endfor %}
{% endcall %}
{% call p.tip("place_name") %}{{ p.paragraph("synopsis") }}{% endcall %}
