import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aetagger.cases.case_batch import CaseBatch
from aetagger.cases.coding import matcher, word_codes
from aetagger.cases.coding.abbreviations import definitions
from aetagger.cases.coding.coder import Coder
from aetagger.cases.coding.term_index import CODING_FILE, Kind, embedded_index
from aetagger.document import Concept, Document, Entity
from aetagger.errors import InputError
from aetagger.pipeline import Pipeline
from aetagger.resources.arrays import read_arrays, unpack_lines


def name_of(mention, label="AE", coder=None):
    [concept] = (coder or Coder.load()).code([mention], [label])
    return concept and concept.name


def coder_of(*names):
    return Coder.of_names(names)


def coded_report(text, *mentions, label="AE"):
    starts = [text.rindex(mention) for mention in mentions]
    entities = [Entity(at, at + len(one), label) for at, one in zip(starts, mentions, strict=True)]
    Coder.load().code_documents([Document(text, entities)])
    return [entity.concept and entity.concept.name for entity in entities]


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
        ("Gardasil vaccine", "Vaccine", "Gardasil"),
        ("statins", "Medication", "Hydroxymethylglutaryl-CoA Reductase Inhibitors"),
        ("hepatitis", "AE", "Hepatitis"),
        ("renal lesions", "AE", "Kidney lesion"),
        ("bladder inflammation", "AE", "Cystitis"),
        ("chrons disease", "AE", "Crohn Disease"),
        ("grade 3 colitis", "AE", "Colitis"),
        ("grade 3-4 thrombocytopenia", "AE", "Thrombocytopenia"),
        ("WBC decreased", "AE", "Leukopenia"),
        ("decreased WBC", "AE", "Leukopenia"),
        ("anaphylactic allergic reaction", "AE", "Anaphylaxis"),
        ("silent heart attack", "AE", "Myocardial Infarction"),
        ("anaphylactic type of reaction", "AE", "Anaphylaxis"),
        ("arm was really sore", "AE", "Limb pain"),
        ("couldn't breathe", "AE", "Dyspnea"),
        ("serum ALT levels rose", "AE", "Elevated ALT"),
        ("tested positive for COVID", "AE", "Positive SARS-CoV-2 test"),
        ("maternal exposure during pregnancy", "AE", "Exposure during pregnancy"),
        ("pen jammed", "AE", "Device malfunction"),
        ("expired vaccine administered", "AE", "Expired product used"),
        ("stopped working", "AE", "Treatment Failure"),
        ("thrombo-\ncytopenia", "AE", "Thrombocytopenia"),
        ("pancre\xadatitis", "AE", "Pancreatitis"),
        ("ﬂuoxetine", "Medication", "Fluoxetine"),
        ("Hadlima", "Medication", "Adalimumab"),
        ("adalimumab-bwwd", "Medication", "Adalimumab"),
        ("Lasix (furosemide)", "Medication", "Furosemide"),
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
        ("cold agglutinins", "AE"),
        ("almost had a stroke", "AE"),
        ("blood pressure was normal", "AE"),
        ("aspirin warfarin", "Medication"),
        ("Zyrtec PM", "Medication"),
        ("Tylenol Cold and Flu", "Medication"),
        ("Tylenol Cold", "Medication"),
        ("zorvax vaccine", "Vaccine"),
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
        ("knee pain", "joint pain"),
        ("aphasia", "aphagia"),
        ("macrocytosis", "microcytosis"),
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


def test_a_misspelling_with_two_candidates_is_not_corrected():
    assert name_of("quarbotis", coder=coder_of("quarbitis")) == "quarbitis"
    assert name_of("quarbotis", coder=coder_of("quarbitis", "quarbutis")) is None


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
    for module in (matcher, word_codes):
        monkeypatch.setattr(module, "CACHE_SIZE", 5)
    coder = Coder()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(coder.code, [mentions] * 8, [labels] * 8)) == [expected] * 8
    assert expected[-1].name == "Exanthema"
    assert len(coder.matchers[Kind.CONDITION].matches) < 10


def test_the_shipped_codes_of_words_are_those_of_todays_rules():
    packed, codes = read_arrays(CODING_FILE, "words", "codes")
    fresh = word_codes.WordCodes(embedded_index().lexicon)
    assert len(codes) > 7000
    assert fresh.codes(unpack_lines(packed)[::7]).tolist() == codes[::7].tolist()


def test_mentions_coded_together_do_not_affect_each_other():
    mentions = ["END", "fever", "", "rash END fever", "the", "x " * 300, "a rash", "no", "SOB"]
    mentions[:0] = ["back and hip pain", "back", "hip pain, rash", "low", "back pain", "grade"]
    together = Coder().code(mentions, ["AE"] * len(mentions))
    # A coder remembers what it has met, so each mention gets a new one.
    assert together == [Coder().code([mention], ["AE"])[0] for mention in mentions]
    assert together == Coder().code(mentions[::-1], ["AE"] * len(mentions))[::-1]
    assert together[-1].name == "Dyspnea"


@pytest.mark.parametrize(
    "wordings",
    [
        ("pneumonia", "pneumonitis"),
        ("neutropenia", "febrile neutropenia"),
        ("Stevens-Johnson syndrome", "toxic epidermal necrolysis"),
        ("mania", "bipolar disorder"),
        ("hepatitis", "liver injury", "drug-induced liver injury"),
        ("QT prolongation", "long QT syndrome"),
        ("respiratory failure", "respiratory depression"),
        ("areflexia", "hyperreflexia"),
        ("hallucinations", "auditory hallucinations", "visual hallucinations"),
        ("suicidal thoughts", "suicide attempt", "self harm"),
        ("low temperature", "high temperature"),
        ("mouth sores", "sore mouth"),
    ],
)
def test_distinct_conditions_have_distinct_concepts(wordings):
    assert len({name_of(wording) for wording in wordings} - {None}) == len(wordings)


@pytest.mark.parametrize(
    ("mention", "ingredients"),
    [
        ("Synjardy", "empagliflozin metformin"),
        ("Entresto", "sacubitril valsartan"),
        ("Paxlovid", "nirmatrelvir ritonavir"),
        ("Trikafta", "elexacaftor ivacaftor tezacaftor"),
        ("Tylenol #3", "acetaminophen codeine"),
        ("Ultracet", "acetaminophen tramadol"),
        ("Zosyn", "piperacillin tazobactam"),
        ("Zestoretic", "hydrochlorothiazide lisinopril"),
    ],
)
def test_a_combination_names_its_ingredients_however_it_is_written(mention, ingredients):
    generic = "/".join(reversed(ingredients.split()))
    brand, written_out = Coder.load().code([mention, generic], ["Medication"] * 2)
    assert [part.name.lower() for part in brand.parts] == ingredients.split()
    assert brand.name.lower() == ingredients.replace(" ", " + ")
    assert written_out == brand


@pytest.mark.parametrize(
    ("mention", "name", "vaccine_type"),
    [
        ("Shingrix shot", "Shingrix", "Herpes Zoster Vaccine"),
        ("ZOSTER (NO BRAND NAME)", "Herpes Zoster Vaccine", "Herpes Zoster Vaccine"),
        ("COVID19 (COVID19 (PFIZER-BIONTECH))", "BNT162 Vaccine", "COVID-19 Vaccines"),
        ("INFLUENZA (SEASONAL) (FLUZONE QUADRIVALENT)", "Fluzone", "Influenza Vaccines"),
        ("DTP + HIB (NO BRAND NAME)", "DTP-Hib vaccine", "DTP-Hib vaccine"),
        ("aspirin", "Aspirin", None),
    ],
)
def test_a_vaccine_keeps_its_product_and_names_its_type(mention, name, vaccine_type):
    [concept] = Coder.load().code([mention], ["Vaccine"])
    assert (concept.name, concept.vaccine_type) == (name, vaccine_type)


@pytest.mark.parametrize(
    ("text", "items", "names"),
    [
        ("back and hip pain", ("back", "hip pain"), ["Back Pain", "Arthralgia"]),
        ("loss of taste and smell", ("loss of taste", "smell"), ["Ageusia", "Anosmia"]),
        ("fever, seizure", ("fever", "seizure"), ["Fever", "Seizures"]),
    ],
)
def test_a_list_is_all_its_findings_as_one_span_or_several(text, items, names):
    assert coded_report(text, *items) == names
    assert coded_report(text, text) == [" + ".join(sorted(names))]


def test_a_brand_its_generic_name_and_its_salt_are_one_concept():
    names = ["Januvia", "sitagliptin", "sitagliptin phosphate"]
    assert len({name_of(name, "Medication") for name in names}) == 1
    assert name_of("Januvia", "Medication")


def test_a_word_borrows_only_from_its_own_list():
    assert coded_report("She came back. Hip pain", "back", "Hip pain") == [None, "Arthralgia"]


def test_a_long_form_may_follow_its_short_form():
    assert coded_report("He had HA (hemolytic anemia). The HA eased.", "HA") == [
        "Anemia, Hemolytic"
    ]
    assert coded_report("He had HA (has had it for years). The HA eased.", "HA") == ["Headache"]


def test_a_listed_term_scores_1_and_a_ranked_one_less():
    [document] = Pipeline.load().run(["She had a rash and severe nausea."])
    listed, ranked = (entity.concept_score for entity in document.entities)
    assert listed == 1
    assert 0.5 < ranked < 1


def test_the_ranker_and_the_synonyms_serve_own_terms():
    coder = coder_of("Quarbitis", "Alanine aminotransferase increased", "Blood potassium decreased")
    assert name_of("grade 2 recurrent quarbitis", coder=coder) == "Quarbitis"
    assert name_of("mildly raised ALT", coder=coder) == "Alanine aminotransferase increased"
    assert name_of("low potassium", coder=coder) == "Blood potassium decreased"


def test_an_own_term_wins_over_an_embedded_acronym():
    assert name_of("MS", coder=coder_of("Multiple sclerosis")) == "Multiple sclerosis"
    assert name_of("MS", coder=coder_of("Multiple sclerosis", "MS")) == "MS"


def test_no_names_code_no_condition():
    assert name_of("fever", coder=coder_of()) is None


def test_each_mention_needs_a_label():
    with pytest.raises(InputError, match="2 mentions and 1 labels"):
        Coder.load().code(["rash", "fever"], ["AE"])


def test_coders_pickle():
    assert pickle.loads(pickle.dumps(Coder.load())) is Coder.load()
    assert name_of("quarbitis", coder=pickle.loads(pickle.dumps(coder_of("Quarbitis"))))


_PIECES = """severe left arm pain rash SOB MS no and with 3 .5 mg grade siezures fever low back
sugar couldn't flu Tylenol MMR vaccine ( ) , - / é ﬂuoxetine"""


@given(
    st.lists(
        st.tuples(st.sampled_from(_PIECES.split()), st.sampled_from(["", " ", "\n"])),
        min_size=1,
        max_size=4,
    ),
    st.sampled_from(["AE", "Medication", "Treatment", "Dosage"]),
)
def test_the_step_codes_a_mention_as_its_text_is_coded(pieces, label):
    text = "".join(chain(*pieces)).strip()
    cases = CaseBatch.of_labelled([Document(text, [Entity(0, len(text), label)])])
    concepts, _ = Coder.load().match_mentions(cases)
    assert concepts.tolist() == Coder.load().code([text], [label])
