"""Saved the files beside it. Run with the package of commit a0efda7, from this folder.

All texts are invented. The files are a record of that version, so they are never saved again.
"""

import json
from pathlib import Path

from aetagger import (
    ClassifierTagger,
    CRFTagger,
    DictionaryTagger,
    Document,
    EnsembleTagger,
    MetaMapTagger,
    NBTagger,
    SVMTagger,
    read_corpus,
    write_documents,
)

TEXTS = [
    "He was given zorvalimab 20 mg orally for gout. Two days later he presented with dizziness.",
    "She has a history of asthma and took aspirin twice daily. No fever, but possible hepatitis.",
]

reports = read_corpus("../../../examples/annotator_a.jsonl")
members = [CRFTagger(features="lexical"), SVMTagger(features=["affix", "semantic"])]
taggers = {
    "crf": CRFTagger(c1=0.02, c2=0.1),
    "svm": SVMTagger(features=["affix", "semantic"], C=0.5),
    "nb": NBTagger(features="bag_of_words", alpha=0.2),
    "classifier": ClassifierTagger(features=["affix", "morphological", "syntactic"]),
    "dictionary": DictionaryTagger(),
    "metamap": MetaMapTagger(types="learned"),
    "best_per_label": EnsembleTagger(members=members),
    "average": EnsembleTagger(members=members, method="average"),
}
for name, tagger in taggers.items():
    tagger.fit(reports[:6], validation=reports[6:]).save(f"{name}.model")

answers = {}
for path in sorted(Path().glob("*.model")):
    tagger = CRFTagger.load(path)
    found = [entity for report in tagger.predict(TEXTS) for entity in report.entities]
    answers[path.stem] = {
        "tagger": type(tagger).__name__,
        "parameters": tagger.saved_.parameters,
        "entities": [[one.start, one.end, one.label, one.score] for one in found],
    }
Path("answers.json").write_text(json.dumps({"texts": TEXTS, "models": answers}) + "\n")

narrative = "Took 20 mg of lisinopril daily for hypertension from 03/06/2023. Rash 2 days later."
meta = {"start_date": "2023-03-06", "coded_events": ["Rash"], "site": "Zürich"}
tagged = CRFTagger.load("faers").predict([Document(narrative, id="007", meta=meta), *TEXTS])
partial = Document(reports[0].text, reports[0].entities, "a", {}, "ward 3", ["AE", "Medication"])
write_documents([*tagged, partial, Document("")], "reports.jsonl")
