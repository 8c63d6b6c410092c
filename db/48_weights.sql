-- Written by training/linking.py. An event continues a thread if this is above 0.

CREATE FUNCTION link_odds(f link_feature) RETURNS float8
LANGUAGE sql IMMUTABLE AS $$
    SELECT -3.23
        + 3.44 * f.meaning
        + 0.53 * f.terms
        + 0.59 * f.same_site
        + 0.84 * f.spreading
        + 0.35 * f.same_toll
        + 0.46 * f.size
        - 1.34 * f.abroad
        - 1.49 * f.other_site
        - 0.74 * f.gap
        - 0.47 * f.age
        - 0.65 * f.late_toll
        - 0.92 * f.lower_toll
        - 0.36 * f.other_toll
        - 0.41 * f.voices
        - 1.95 * f.attack
        - 1.06 * f.sport
$$;
