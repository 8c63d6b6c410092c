{% import "parts.xml" as p %}
{% call p.renderer([("Peak of a story of 3 events or more", "event_count >= 3", 0)]) %}
  {{ p.marker(0, "0,0,0,0", p.CONTINUING ~ ",130", 0.2, 5, sized_by=p.size(outline, 1.6)) }}
{% endcall %}
{% call p.tip("place_name") %}
  {{ p.text("format('%1 events since %2', event_count, format_date(window_start_utc, 'yyyy-MM-dd'))") }}
  {{ p.paragraph("synopsis") }}
{% endcall %}
