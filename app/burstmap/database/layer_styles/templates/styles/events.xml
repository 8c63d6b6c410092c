{% import "parts.xml" as p %}
{% call p.renderer([("New (sized by score)", "opens_story IS NULL OR opens_story", 0), ("Continues a story", "NOT opens_story", 0)], "score", false) %}
  {% for colour in (p.NEW, p.CONTINUING) %}
  {{ p.marker(loop.index0, colour ~ ",215", p.WHITE, 0.25, 4, sized_by=p.size(outline)) }}
  {% endfor %}
{% endcall %}

{% set caption %}
{{ "'<div><b>' || " }}{{ p.escaped("place_name") }}{{ " || '</b></div><div>' || " }}
{{- p.escaped("array_to_string(array_slice(array_filter(keywords, strpos(lower(place_name), lower(@element)) = 0), 0, 1), ', ')") }}
{{- " || '</div>'" }}
{% endset %}
<labeling type="simple">
  {{ p.label(caption, 8.5, "40,40,46", 10, html=true, expressions={
    "Show": "rank <= scale_linear(@map_scale, 5000000, 60000000, 40, 10)" ~ (" AND leads_place" if view == "event_markers" else ""),
    "Priority": "max(10 - rank / 4, 5)",
  }) }}
</labeling>

{% call p.tip("place_name") %}
  {{ p.text("format('#%1 on %2 UTC, %3 posts', rank, format_date(window_start_utc, 'yyyy-MM-dd HH:mm'), post_count)") }}
  {{ p.paragraph("synopsis") }}
  {{ p.paragraph("'Note: ' || note") }}
  {% if view == "event_markers" %}
  [% array_to_string(array_foreach(top_posts,
    {{ "'<p style=\"font-size: smaller\">' || if(regexp_match(@element['url'], '^(?i)https?://') > 0, '<a href=\"' || " }}
    {{ p.escaped("@element['url']") }} {{ "|| '\">', '<a>') ||" }}
    {{ p.escaped("coalesce(@element['author'], 'Post')") }} {{ "|| '</a>: ' ||" }}
    {{ p.escaped("left(@element['text'], 280)") }} {{ "|| '</p>'" }}
  ), '') %]
  {% endif %}
{% endcall %}
