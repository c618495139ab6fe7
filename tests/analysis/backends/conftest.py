"""A QuickUMLS index and a scispaCy linker, built from a few concepts with invented IDs."""

import json
import subprocess
import sys

import pytest

from aetagger.document import Document, Entity

CONCEPTS = {
    "C9000001": ("T047", ["tardive dyskinesia"]),
    "C9000002": ("T047", ["chronic active viral hepatitis B"]),
    "C9000003": ("T200", ["zorvalimab", "zorvalimab injection"]),
    "C9000004": ("T184", ["chest pain"]),
    "C9000005": ("T184", ["pain"]),
    "C9000006": ("T047", ["interstitial pneumonitis"]),
}


@pytest.fixture(scope="session")
def pipeline():
    pytest.importorskip("en_core_web_sm")
    return "en_core_web_sm"


@pytest.fixture(scope="session")
def build_index(pipeline, tmp_path_factory):
    pytest.importorskip("quickumls")
    nltk = pytest.importorskip("nltk")
    data = tmp_path_factory.mktemp("nltk_data")
    (data / "corpora/stopwords").mkdir(parents=True)
    (data / "corpora/stopwords/english").write_text("the\nof\nand\nafter\nhad\n")
    nltk.data.path.insert(0, str(data))

    def build(concepts):
        release, index = tmp_path_factory.mktemp("rrf"), tmp_path_factory.mktemp("index")
        names = [
            f"{code}|ENG|P|L|PF|S|Y|A||||TEST|PT|{code}|{term}|0|N||\n"
            for code, (_, terms) in concepts.items()
            for term in terms
        ]
        (release / "MRCONSO.RRF").write_text("".join(names))
        types = [f"{code}|{semantic_type}|||||\n" for code, (semantic_type, _) in concepts.items()]
        (release / "MRSTY.RRF").write_text("".join(types))
        install = [sys.executable, "-m", "quickumls.install", "-L", "-U", "-d", "unqlite"]
        subprocess.run([*install, release, index], check=True, capture_output=True)
        return index

    yield build
    nltk.data.path.remove(str(data))


@pytest.fixture(scope="session")
def index(build_index):
    return build_index(CONCEPTS)


@pytest.fixture(scope="session")
def linker(pipeline, tmp_path_factory):
    """scispaCy's own builder needs SciPy below 1.11, so its four files are written here."""
    generation = pytest.importorskip("scispacy.candidate_generation")
    import joblib
    import nmslib
    import numpy as np
    from scipy import sparse
    from sklearn.feature_extraction.text import TfidfVectorizer

    folder = tmp_path_factory.mktemp("linker")
    records = [
        {"concept_id": code, "canonical_name": terms[0], "aliases": terms, "types": [kind]}
        for code, (kind, terms) in CONCEPTS.items()
    ]
    (folder / "base.jsonl").write_text("\n".join(map(json.dumps, records)))
    aliases = [alias for record in records for alias in record["aliases"]]
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype=np.float32)
    vectors = vectorizer.fit_transform(aliases)
    neighbours = nmslib.init(
        method="hnsw", space="cosinesimil_sparse", data_type=nmslib.DataType.SPARSE_VECTOR
    )
    neighbours.addDataPointBatch(vectors)
    neighbours.createIndex({"indexThreadQty": 1})
    paths = generation.LinkerPaths.from_directory(folder)
    neighbours.saveIndex(paths.ann_index)
    joblib.dump(vectorizer, paths.tfidf_vectorizer)
    sparse.save_npz(paths.tfidf_vectors, vectors)
    (folder / "concept_aliases.json").write_text(json.dumps(aliases))
    return folder


@pytest.fixture(scope="session")
def corpus():
    """Invented sentences."""
    return [
        Document(
            f"{event} began after zorvalimab.",
            [Entity(0, len(event), "AE"), Entity(len(event) + 13, len(event) + 23, "Medication")],
        )
        for event in ("Tardive dyskinesia", "Interstitial pneumonitis", "Chest pain") * 3
    ]
