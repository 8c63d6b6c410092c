{% import "parts.xml" as p %}
{% call p.renderer([("From secondary places (top five events)", "rank <= 5", 0)]) %}
  {{ p.arrow(0, p.FLOW ~ ",200", 0.3) }}
{% endcall %}
{% call p.tip("array_to_string(origins, ', ') || ' to ' || place_name") %}{{ p.paragraph("synopsis") }}{% endcall %}
