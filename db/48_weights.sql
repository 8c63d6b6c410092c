-- Written by training/linking.py. An event continues a thread if this is above 0.

CREATE FUNCTION link_odds(f link_feature) RETURNS float8
LANGUAGE sql IMMUTABLE AS $$
    SELECT -3.46
        + 3.54 * f.meaning
        + 0.71 * f.terms
        + 0.61 * f.same_site
        + 0.78 * f.spreading
        + 0.35 * f.same_toll
        + 0.48 * f.size
        - 1.33 * f.abroad
        - 1.58 * f.other_site
        - 0.69 * f.gap
        - 0.49 * f.age
        - 0.62 * f.late_toll
        - 0.91 * f.lower_toll
        - 0.42 * f.other_toll
        - 0.49 * f.voices
        - 1.85 * f.attack
$$;
