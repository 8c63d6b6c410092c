-- Written by training/linking.py. An event continues a thread if this is above 0.

CREATE FUNCTION link_odds(f link_feature) RETURNS float8
LANGUAGE sql IMMUTABLE AS $$
    SELECT -3.42
        + 3.46 * f.meaning
        + 0.72 * f.terms
        + 0.61 * f.same_site
        + 0.77 * f.spreading
        + 0.38 * f.same_toll
        + 0.5 * f.size
        - 1.36 * f.abroad
        - 1.57 * f.other_site
        - 0.63 * f.gap
        - 0.53 * f.age
        - 0.66 * f.late_toll
        - 0.91 * f.lower_toll
        - 0.37 * f.other_toll
        - 0.46 * f.voices
        - 1.84 * f.attack
        - 0.92 * f.sport
$$;
