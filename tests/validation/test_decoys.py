from collections import Counter
from random import Random

import pytest
import regex
from rapidfuzz import fuzz

from validation.decoys import Fault, Original, make

# Model-written. The decoys must work without knowing any of these languages.
TEXTS = {
    "es": [
        "El autobús de la mañana sale a las 7 desde la plaza del mercado viejo.",
        "Lávese bien las manos con agua y jabón antes de preparar cualquier comida.",
        "Los niños pequeños necesitan dormir más horas que sus padres y abuelos.",
    ],
    "ar": [
        "تغادر حافلة الصباح في الساعة ٧ من ساحة السوق القديم كل يوم.",
        "اغسل يديك جيدا بالماء والصابون قبل أن تبدأ بتحضير أي طعام.",
        "يحتاج الأطفال الصغار إلى ساعات نوم أكثر من آبائهم وأجدادهم عادة.",
    ],
    "zh": [
        "早班公共汽车每天7点从老市场的广场出发。",
        "准备任何食物之前请用肥皂和清水彻底洗手。",
        "年幼的孩子比父母和祖父母需要更多的睡眠。",
    ],
    "th": [
        "รถประจำทางตอนเช้าออกเวลา 7 นาฬิกาจากลานตลาดเก่า",
        "ล้างมือให้สะอาดด้วยน้ำและสบู่ก่อนเตรียมอาหาร",
        "เด็กเล็กต้องการเวลานอนมากกว่าพ่อแม่และปู่ย่า",
    ],
}
SOURCES = [
    "The morning bus leaves at 7 from the old market square.",
    "Wash your hands well with soap and water before preparing any food.",
    "Small children need more sleep than their parents and grandparents.",
]


@pytest.mark.parametrize("language", TEXTS)
def test_a_decoy_has_a_large_fault_and_keeps_its_ends_and_characters_whole(language):
    originals = list(map(Original, SOURCES, TEXTS[language]))
    characters = set(regex.findall(r"\X", "".join(TEXTS[language])))
    faults = Counter()
    for seed in range(300):
        original = originals[seed % 3]
        decoy = make(original, originals, Random(seed))
        faults[decoy.fault] += 1
        assert (decoy.text[0], decoy.text[-1]) == (original.text[0], original.text[-1])
        if decoy.fault == Fault.NUMBER:
            assert not {"7", "٧"} & set(decoy.text)
        else:
            assert fuzz.ratio(decoy.text, original.text) < 90
            assert set(regex.findall(r"\X", decoy.text)) <= characters
    assert faults[Fault.SPLICED] > 200 and faults[Fault.NUMBER] and faults[Fault.DROPPED]


def test_single_words_are_swapped_but_not_for_what_may_mean_the_same():
    water, waters, bread = Original("water", "agua"), Original("waters", "aguas"), Original("bread", "pan")
    assert make(water, [water, bread], Random(0)).text == "pan"
    assert make(water, [water, waters], Random(0)) is None


def test_another_translation_of_the_same_source_gives_nothing():
    one, other = Original("Good day.", "Buenos días."), Original("Good day.", "Hola.")
    assert make(one, [one, other], Random(0)) is None
