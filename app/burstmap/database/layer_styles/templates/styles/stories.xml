{% import "parts.xml" as p %}
{% call p.renderer([("Story at its peak (sized by score)", "event_count > 1", 0)]) %}
  {{ p.marker(0, "0,0,0,0", p.CONTINUING ~ ",220", 0.35, 5, sized_by=p.size(outline, 1.6)) }}
{% endcall %}
<labeling type="simple">
  {{ p.label("place_name || ', ' || event_count || ' events'", 8, p.CONTINUING, 4) }}
</labeling>
{% call p.tip("place_name") %}
  {{ p.text("format('%1 events since %2', event_count, format_date(window_start_utc, 'yyyy-MM-dd'))") }}
  {{ p.paragraph("synopsis") }}
{% endcall %}
