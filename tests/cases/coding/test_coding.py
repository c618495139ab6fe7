import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aetagger.cases.coding import coder as coding
from aetagger.cases.coding import term_keys
from aetagger.cases.coding.abbreviations import definitions
from aetagger.cases.coding.coder import Coder
from aetagger.cases.coding.spelling import Speller
from aetagger.cases.coding.term_index import Kind, Term, TermIndex, embedded_index, mention_keys
from aetagger.document import Concept, Document, Entity


def name_of(mention, label="AE", coder=None):
    [concept] = (coder or Coder.load()).code([mention], [label])
    return concept and concept.name


def coder_of(*names):
    terms = (Term(name, Concept(name, name, "test", "1"), Kind.CONDITION) for name in names)
    return Coder(TermIndex.of(terms))


def test_a_concept_names_its_vocabulary_and_version():
    assert Coder.load().code(["pyrexia"], ["AE"]) == [Concept("D005334", "Fever", "MeSH", "2024")]


@pytest.mark.parametrize(
    ("mention", "label", "name"),
    [
        ("SOB", "AE", "Dyspnea"),
        ("suicidal thoughts", "AE", "Suicidal Ideation"),
        ("nightmares", "AE", "Nightmares"),
        ("burping", "AE", "Eructation"),
        ("low potassium", "AE", "Hypokalemia"),
        ("high potassium", "AE", "Hyperkalemia"),
        ("almost passed out", "AE", "Presyncope"),
        ("TD ADSORBED (NO BRAND NAME)", "Vaccine", "Diphtheria-Tetanus Vaccine"),
        ("POLIO VIRUS, INACT.", "Vaccine", "Poliovirus Vaccine, Inactivated"),
        ("TETANUS TOXOID, ADSORBED", "Vaccine", "Tetanus Toxoid"),
        ("inj site rxn", "AE", "Reaction at the injection site"),
        ("pain in the abdomen", "AE", "Abdominal Pain"),
        ("hyperkalaemic", "OSSD", "Hyperkalemia"),
        ("siezures", "nervous_AE", "Seizures"),
        ("GUILLAIN-BARRÉ", "AE", "Guillain-Barre Syndrome"),
        ("a severe\nheadache", "AE", "Headache"),
        ("severe left arm pain", "AE", "Limb pain"),
        ("severe acute renal failure", "AE", "Acute Kidney Injury"),
        ("fever of 102.5", "AE", "Fever"),
        ("ALL", "History", "Precursor Cell Lymphoblastic Leukemia-Lymphoma"),
        ("Lasix tablets", "Medication", "Furosemide"),
        ("lisinoprl", "Medication", "Lisinopril"),
        ("hep B", "Vaccine", "Hepatitis B Vaccines"),
        ("hep B", "AE", "Hepatitis B"),
        ("Gardasil vaccine", "Vaccine", "Papillomavirus Vaccines"),
        ("oxygen therapy", "Treatment", "Oxygen Inhalation Therapy"),
        ("MRI", "Lab", "Magnetic Resonance Imaging"),
        ("aspirin", "a label of my own", "Aspirin"),
    ],
)
def test_wordings_are_coded(mention, label, name):
    assert name_of(mention, label) == name


@pytest.mark.parametrize(
    ("mention", "label"),
    [
        ("zorvalimab", "Medication"),
        ("fever", "Medication"),
        ("aspirin", "AE"),
        ("aspirin", "Dosage"),
        ("all", "AE"),
        ("smelling", "AE"),
        ("cold hands", "AE"),
        ("no fever", "AE"),
        ("type 3 diabetes", "AE"),
        ("vitamin B13", "Medication"),
        ("severe", "AE"),
        ("", "AE"),
        ("fever " * 1000, "AE"),
    ],
)
def test_a_guess_is_not_made(mention, label):
    assert name_of(mention, label) is None


@pytest.mark.parametrize(
    ("listed", "mention"),
    [
        ("hepatitis B", "hepatitis A"),
        ("hepatitis A", "hepatitis"),
        ("type 1 diabetes", "type 2 diabetes"),
        ("dysphagia", "dysphasia"),
        ("hypertension", "hypotension"),
        ("left to right shunt", "right to left shunt"),
        ("severe combined immunodeficiency", "combined immunodeficiency"),
        ("grand mal seizure", "seizure"),
    ],
)
def test_near_names_stay_apart(listed, mention):
    coder = coder_of(listed)
    assert name_of(listed, coder=coder) == listed
    assert name_of(mention, coder=coder) is None


def test_terms_with_one_key_are_told_apart_only_as_written():
    coder = coder_of("quarb fever", "fever quarb")
    assert name_of("Fever quarb", coder=coder) == "fever quarb"
    assert name_of("quarb fevers", coder=coder) is None


def test_a_slip_with_two_readings_is_not_mended():
    assert name_of("quarbotis", coder=coder_of("quarbitis")) == "quarbitis"
    assert name_of("quarbotis", coder=coder_of("quarbitis", "quarbosis")) is None


def test_embedded_synonyms_lead_to_own_terms_and_other_kinds_stay_embedded():
    coder = coder_of("Dyspnoea")
    assert name_of("short of breath", coder=coder) == "Dyspnoea"
    assert name_of("fever", coder=coder) is None
    assert name_of("Tylenol", "Medication", coder) == "Acetaminophen"


def test_an_abbreviation_means_what_its_report_says():
    def report(text):
        return Document(text, [Entity(len(text) - 2, len(text), "AE")])

    documents = [
        report("Mitral stenosis (MS) was found. She has MS"),
        report("Mottled skin (MS) was found. She has MS"),
        report("She has MS"),
    ]
    Coder.load().code_documents(documents)
    concepts = [document.entities[0].concept for document in documents]
    assert [one and one.name for one in concepts] == [
        "Mitral Valve Stenosis",
        None,
        "Multiple Sclerosis",
    ]


def test_a_bracket_that_abbreviates_nothing_defines_nothing():
    assert definitions("(MS) rash (MS), fever (İİ)", ["MS", "İİ"]) == {}


@given(st.lists(st.text(st.sampled_from("aA1.( )-İ\0\n\ud800😷") | st.characters(), max_size=12)))
def test_any_text_is_accepted(mentions):
    assert len(Coder.load().code(mentions, ["AE"] * len(mentions))) == len(mentions)
    assert set(definitions("(".join(mentions), mentions)) <= set(" ".join(mentions).split())


def test_caches_are_bounded_and_sharing_changes_nothing(monkeypatch):
    mentions = [f"{word} x{number}" for number in range(60) for word in ("rash", "")] + ["rash"]
    labels = ["AE"] * len(mentions)
    expected = Coder.load().code(mentions, labels)
    for module in (coding, term_keys):
        monkeypatch.setattr(module, "CACHE_SIZE", 5)
    coder = Coder()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(coder.code, [mentions] * 8, [labels] * 8)) == [expected] * 8
    assert expected[-1].name == "Exanthema"
    assert len(coder._by_meaning["event"].concepts) < 10


def test_the_shipped_codes_of_words_are_those_of_todays_rules():
    shipped = mention_keys(None)
    fresh = term_keys.TermKeys(Speller(embedded_index().lexicon).stem)
    words = list(shipped)[::7]
    assert len(words) > 1000
    assert shipped.codes(words).tolist() == fresh.codes(words).tolist()


def test_mentions_coded_together_do_not_affect_each_other():
    mentions = ["END", "fever", "", "rash END fever", "the", "x " * 300, "a rash", "no", "SOB"]
    together = Coder().code(mentions, ["AE"] * len(mentions))
    assert [one and one.name for one in together] == list(map(name_of, mentions))
    assert together[-1].name == "Dyspnea"


def test_coders_pickle():
    assert pickle.loads(pickle.dumps(Coder.load())) is Coder.load()
    assert name_of("quarbitis", coder=pickle.loads(pickle.dumps(coder_of("Quarbitis"))))
