import subprocess
import sys
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from burstmap.detection.tolls import Toll, corrects_toll, read_toll
from burstmap.detection.tolls.lexicon import FOLDER, LANGUAGES, lexicon

# language | killed | injured | text
TOLLS = """
en|12|40|Market blast kills 12, wounds 40
en|12|40|Gunmen killed 12 and wounded at least 40 in a border town
en|3|5|ferry fire 3 killed 5 injured
en|12||12 dead after bridge gives way
en|1200||More than 1,200 people feared dead in delta floods
en|25|205|Twenty-five killed, two hundred and five hurt in derailment
en|40||Death toll from mine blast rises from 12 to 40
en|31||Landslide kills four more, bringing the toll to 31
en|2000||Cyclone death toll climbs to 2000
en|5||Ambush kills three soldiers and two civilians
en|9||Seven rebels, two soldiers killed in hill clash
en|3||Mother and two children die in flat fire
en|20|30|20 killed, including 5 children, and 30 injured
en|20||20 people, including 5 children, were killed in the crush
en|8||Eight killed, six of them pupils, as wall falls
en|38||Two Britons among 38 killed at resort
en|1||Man shot dead outside bakery
en|1||Roadside bomb kills policeman
en|1||Police officer dies after chase
en|1||Sculptor killed in motorway crash
en|1||Girl, 7, dies in house fire
en|1||Lightning kills 62-year-old farmer and 40 sheep
en|1||Driver aged 45 killed on Route 66
en|4||Magnitude 6.1 quake kills 4, 200 missing and 9,000 displaced
en|9||Worst storm since 1999 kills nine
en|6||Shelling kills six in a war that has killed 90,000
en|3||Three members of one family drown
en|10||Ten soldiers killed fighting rebels
en|12|40|Dead: 12, injured: 40
en||7|No deaths but seven hurt as stand collapses
en|2||Two killed 5 miles from the U.S. base at 10:30
en|3||Floods kill three and force 9,000 from their homes
en|700||Crews leave the mine where a blast killed over 700 people
en|45||Death toll from fire in Porto, northern Portugal, reaches 45
en|15||Death toll in rail crash now 15
en|12||Coach crash claims 12 lives
en|5||Gas leak kills family of five
es|32|1500|Al menos treinta y dos muertos y 1.500 heridos por el sismo de 7,1
es|19||Sube de 12 a 19 la cifra de fallecidos
es|4|1|Un camión mata a tres peatones y a un ciclista y hiere a una mujer
es||4|Un misil lanzado desde el mar hiere a cuatro personas
ru|1950||Число жертв достигло 1950
fr|92|1200|Quatre-vingt-douze morts, dont 5 enfants, et 1 200 blessés
fr|71||Le bilan de l'explosion s'élève à soixante et onze morts
fr|1||Un cycliste de 54 ans tué par un camion
pt|25|2000|Vinte e cinco mortos e 2 mil feridos em desabamento
pt|14|60|Mortos sobem para 14 e feridos para 60
de|23|1200|Dreiundzwanzig Tote und 1.200 Verletzte nach Explosion
de|40||Zahl der Toten steigt von 12 auf 40
de|3||Bei dem Brand kamen drei Menschen ums Leben
it|28|2000|Ventotto morti e duemila feriti nel crollo
it|16||Salgono a 16 le vittime della frana
ru|25|1200|Погибли двадцать пять человек, ранены 1 200
ru|40||Число погибших выросло с 12 до 40
uk|5|2|П’ятеро людей загинули, ще двоє поранені
uk|18||Кількість загиблих зросла до 18
ar|12|40|مقتل ١٢ شخصاً وإصابة ٤٠ في انفجار
ar|25||خمسة وعشرون قتيلا في حريق
ar|1|2|قتيل وجريحان في حادث سير
ar|40||ارتفاع عدد القتلى إلى 40
tr|12|2500|Depremde on iki kişi öldü, 2 bin 500 kişi yaralandı
tr|40||ÖLÜ SAYISI 12'DEN 40'A YÜKSELDİ
id|25|13|Dua puluh lima orang tewas dan tiga belas luka-luka
id|40||Korban tewas bertambah dari 12 menjadi 40
"""
NO_TOLLS = """
en|Dozens killed in market blast
en|Two gunmen killed hundreds of villagers
en|Soldiers killed in ambush
en|Two Britons among the dead
en|Barn fire kills 3,000 chickens
en|40 whales found dead on beach
en|Flight 370 passengers presumed dead
en|Quake leaves 300 missing and 5,000 homeless
en|Road deaths up 12 percent
en|Court awards $5 million to injured workers
en|A strong quake could kill 10,000
en|Gang threatens to kill 20 hostages
en|Smog kills 4,000 people every year
en|6,000 killed since April
en|Police shot dead 300 people in five months
en|Civil war has killed 220,000
en|Man sentenced for crash that killed four
en|Town marks anniversary of flood that killed 80
en|Report blames owner for 2009 fire that killed 11
en|Death toll rises by 5
en|Death toll could rise to 500
en|Clinic shut after infant deaths
en|Third person dies after blast
en|Sirens saved 12 lives
en|Inquiry opens over 2011 riot deaths
en|Senate kills bill
en|No one killed in depot fire
en|99999999999999 dead
es|Decenas de muertos y 200 desaparecidos
fr|Une vingtaine de morts dans un naufrage
es|Han muerto 300 personas desde 2019
ru|В 2004 году здесь погибли 40 человек
pt|Incêndio mata 300 porcos
de|Hunderte Tote befürchtet
it|Anniversario della strage: 85 morti
ru|С начала года погибли 300 человек
uk|На фермі загинули 200 свиней
ar|عشرات القتلى في قصف
tr|Yangında 40 koyun öldü
id|Puluhan orang tewas, 30 hilang
ja|12 dead
../en|12 dead
"""


@pytest.mark.parametrize("case", TOLLS.strip().splitlines())
def test_a_toll_is_read(case):
    language, killed, injured, text = case.split("|")
    assert read_toll(text, language) == Toll(int(killed or 0) or None, int(injured or 0) or None)


@pytest.mark.parametrize("case", NO_TOLLS.strip().splitlines())
def test_other_figures_are_no_toll(case):
    language, text = case.split("|")
    assert read_toll(text, language) == Toll(None, None)


@pytest.mark.parametrize(
    ("language", "text", "corrects"),
    [
        ("en", "Ferry death toll revised down to 9", True),
        ("en", "Police lower blast toll to nine", True),
        ("en", "Death toll falls to 9 after recount", True),
        ("en", "Nine dead, not 12 as first said", True),
        ("fr", "Le bilan est revu à la baisse : neuf morts", True),
        ("en", "Death toll rises to 9", False),
        ("en", "Nine dead as bus falls to valley floor", False),
        ("en", "Nine dead in Lower Saxony crash", False),
    ],
)
def test_a_correction_is_told_from_a_report(language, text, corrects):
    assert (read_toll(text, language).killed, corrects_toll(text, language)) == (9, corrects)


def test_no_language_is_english():
    assert read_toll("Flood kills two", None) == Toll(2, None)


@pytest.mark.parametrize("language", sorted(LANGUAGES))
def test_a_language_has_no_list_that_english_does_not_explain(language):
    explained = (FOLDER / "en.toml").read_text(encoding="utf-8")
    lists = tomllib.loads((FOLDER / f"{language}.toml").read_text(encoding="utf-8"))["words"]
    assert [name for name in lists if f"\n{name} = " not in explained and f"`{name}`" not in explained] == []


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.data(), st.sampled_from(sorted(LANGUAGES)))
def test_any_text_gives_figures_that_fit_an_integer_column(data, language):
    entries = lexicon(language)._entries
    piece = st.one_of(
        st.sampled_from(sorted(entries)),
        st.sampled_from(sorted(word for word, its in entries.items() if its.has("cue", "scale"))),
        st.integers(0, 10**12).map(str),
        st.sampled_from(",:-(."),
        st.text(max_size=4),
    )
    toll = read_toll(" ".join(data.draw(st.lists(piece, max_size=12))), language)
    assert all(figure is None or 0 < figure < 2**31 for figure in toll)


def test_only_the_languages_met_are_loaded():
    code = (
        "from burstmap.detection.tolls import lexicon, read_toll;"
        "read_toll('2 dead'); read_toll('2 morts', 'fr'); print(lexicon.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "2\n"
