"""A worked custom group: the endings that WHO gives to classes of drug, which mark unseen names.

aetagger train examples/train.jsonl -o stems.model --plugin features/drug_stems.py
"""

from aetagger import FeatureGroup

STEMS = ("mab", "nib", "pril", "sartan", "statin", "olol", "azole", "cillin", "mycin", "vir")


def stems(word: str) -> list[str]:
    return ["any" for stem in STEMS if word.lower().endswith(stem)]


drug_stems = FeatureGroup.of_words("drug_stems", stems, offsets=(-1, 0))
