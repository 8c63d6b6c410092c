{% import "parts.xml" as p %}
{% call p.renderer([("Top ten events", "rank <= 10", 0)]) %}
  {{ p.fill(0, p.NEW ~ ",14", p.NEW ~ ",150", 0.25) }}
{% endcall %}
{% call p.tip("place_name") %}{{ p.paragraph("synopsis") }}{% endcall %}
