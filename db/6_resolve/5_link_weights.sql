-- Written by training/linking.py. An event is part of a story if this is above 0.

CREATE FUNCTION link_odds(f link_feature) RETURNS float8
LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE f.kind
        WHEN 'report'
            THEN -5.67
            + 7.75 * f.meaning
            + 0.32 * f.own_meaning
            + 13.42 * f.names
            + 1.45 * f.same_country
            + 0.98 * f.same_site
            + 0.16 * f.same_type
            + 0.27 * f.same_incident
            + 1.49 * f.spreading
            + 0.68 * f.same_day
            + 0.44 * f.same_toll
            + 0.58 * f.rising_toll
            + 0.41 * f.mishap_again
            + 0.05 * f.gravity
            - 0.69 * f.abroad
            - 2.77 * f.elsewhere
            - 0.78 * f.other_family
            - 1.14 * f.unrelated
            - 2.2 * f.other_day
            - 0.23 * f.age
            - 0.07 * f.lasting_age
            - 2.15 * f.gap
            - 0.27 * f.higher_toll
            - 0.98 * f.lower_toll
            - 1.19 * f.attack
            - 0.29 * f.busy_country
            - 0.64 * f.busy_site
            - 0.22 * f.routine
            - 0.65 * f.same_window
            + 0.2 * f.unreported
            + 0.27 * f.harmless
            - 0.33 * f.is_update
            - 0.98 * f.articles
        WHEN 'sequel'
            THEN -5.47
            + 9.17 * f.meaning
            + 0.89 * f.own_meaning
            + 0.2 * f.words
            + 10.86 * f.names
            + 0.65 * f.same_country
            + 1.76 * f.same_site
            + 0.7 * f.same_type
            + 0.22 * f.same_incident
            + 0.37 * f.spreading
            + 0.31 * f.same_day
            + 0.3 * f.same_toll
            + 0.76 * f.rising_toll
            + 1.02 * f.mishap_again
            + 0.21 * f.near_toll
            + 0.22 * f.gravity
            + 0.09 * f.grave_gap
            - 1.24 * f.abroad
            - 2.33 * f.elsewhere
            - 0.04 * f.other_family
            - 1.49 * f.unrelated
            - 1.3 * f.other_day
            - 0.43 * f.lasting_age
            - 1.47 * f.gap
            - 3.56 * f.higher_toll
            - 0.53 * f.lower_toll
            - 0.29 * f.attack
            - 0.36 * f.busy_country
            - 0.66 * f.busy_site
            - 0.57 * f.same_window
            + 0.06 * f.unreported
            - 0.94 * f.harmless
            - 0.42 * f.is_update
            - 1.53 * f.articles
        WHEN 'news'
            THEN -6.72
            + 7.37 * f.meaning
            + 2.1 * f.own_meaning
            + 1.23 * f.words
            + 10.04 * f.names
            + 1.11 * f.same_site
            + 0.24 * f.same_type
            + 2.8 * f.spreading
            + 2.01 * f.same_day
            + 0.32 * f.same_toll
            + 0.58 * f.rising_toll
            + 0.62 * f.mishap_again
            + 0.09 * f.near_toll
            + 0.07 * f.grave_gap
            - 0.41 * f.abroad
            - 1.46 * f.elsewhere
            - 1.91 * f.unrelated
            - 0.98 * f.other_day
            - 1.89 * f.gap
            - 1.66 * f.higher_toll
            - 0.66 * f.lower_toll
            - 0.22 * f.attack
            - 0.27 * f.voices
            - 0.04 * f.busy_country
            + 0.47 * f.same_window
            - 0.26 * f.unreported
            - 0.46 * f.harmless
            - 0.33 * f.is_update
            - 1.38 * f.articles
    END
$$;
