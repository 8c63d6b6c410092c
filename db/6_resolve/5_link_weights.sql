-- Written by training/linking.py. An event is part of a story if this is above 0.

CREATE FUNCTION link_odds(f link_feature) RETURNS float8
LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE f.kind
        WHEN 'report'
            THEN -5.61
            + 7.83 * f.meaning
            + 0.15 * f.own_meaning
            + 13.42 * f.names
            + 1.43 * f.same_country
            + 0.75 * f.same_site
            + 0.16 * f.same_type
            + 0.53 * f.same_incident
            + 1.37 * f.spreading
            + 0.63 * f.same_day
            + 0.45 * f.same_toll
            + 0.67 * f.rising_toll
            + 0.44 * f.mishap_again
            + 0.04 * f.gravity
            - 0.68 * f.abroad
            - 2.78 * f.elsewhere
            - 0.79 * f.other_family
            - 0.64 * f.unrelated
            - 2.05 * f.other_day
            - 0.24 * f.age
            - 0.07 * f.lasting_age
            - 2.07 * f.gap
            - 0.33 * f.higher_toll
            - 1.02 * f.lower_toll
            - 1.15 * f.attack
            - 0.28 * f.busy_country
            - 0.47 * f.busy_site
            - 0.27 * f.routine
            - 0.62 * f.same_window
            + 0.09 * f.unreported
            + 0.01 * f.harmless
            - 0.68 * f.is_update
            - 1.03 * f.articles
        WHEN 'sequel'
            THEN -5.37
            + 8.95 * f.meaning
            + 0.8 * f.own_meaning
            + 0.54 * f.words
            + 10.88 * f.names
            + 0.84 * f.same_country
            + 1.6 * f.same_site
            + 0.68 * f.same_type
            + 0.45 * f.same_incident
            + 0.55 * f.spreading
            + 0.36 * f.same_day
            + 0.35 * f.same_toll
            + 0.86 * f.rising_toll
            + 1.06 * f.mishap_again
            + 0.24 * f.near_toll
            + 0.17 * f.gravity
            + 0.1 * f.grave_gap
            - 1.07 * f.abroad
            - 2.21 * f.elsewhere
            - 1.5 * f.unrelated
            - 1.62 * f.other_day
            - 0.52 * f.lasting_age
            - 1.45 * f.gap
            - 3.45 * f.higher_toll
            - 0.45 * f.lower_toll
            - 0.41 * f.attack
            - 0.42 * f.busy_country
            - 0.6 * f.busy_site
            - 0.57 * f.same_window
            + 0.11 * f.unreported
            - 1.29 * f.harmless
            - 0.88 * f.is_update
            - 1.52 * f.articles
        WHEN 'news'
            THEN -6.68
            + 7.2 * f.meaning
            + 1.55 * f.own_meaning
            + 1.96 * f.words
            + 10.08 * f.names
            + 0.89 * f.same_site
            + 0.22 * f.same_type
            + 2.65 * f.spreading
            + 2.35 * f.same_day
            + 0.35 * f.same_toll
            + 0.67 * f.rising_toll
            + 0.65 * f.mishap_again
            + 0.1 * f.near_toll
            + 0.05 * f.grave_gap
            - 0.35 * f.abroad
            - 1.05 * f.elsewhere
            - 1.75 * f.unrelated
            - 1.01 * f.other_day
            - 1.75 * f.gap
            - 1.65 * f.higher_toll
            - 0.64 * f.lower_toll
            - 0.2 * f.attack
            - 0.25 * f.voices
            + 0.45 * f.same_window
            - 0.06 * f.unreported
            - 0.57 * f.harmless
            - 0.68 * f.is_update
            - 1.39 * f.articles
    END
$$;
