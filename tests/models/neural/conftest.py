"""Invented reports, and a tiny encoder with random weights."""

import random
import string

import pytest

from aetagger.document import Document, Entity

DRUGS = ["aspirin", "warfarin", "insulin", "folic acid", "codeine"]
EVENTS = ["rash", "fever", "chest pain", "nausea", "dry cough"]
FRAMES = [
    ("She took ", "Medication", " and had ", "AE", "."),
    ("He reported ", "AE", " after ", "Medication", " at home."),
    ("A nurse gave ", "Medication", ". Then ", "AE", " began."),
]


def invented(count, seed):
    draw = random.Random(seed).choice
    documents = []
    for _ in range(count):
        text, entities = "", []
        for part in draw(FRAMES):
            if part in ("Medication", "AE"):
                mention = draw(DRUGS if part == "Medication" else EVENTS)
                entities.append(Entity(len(text), len(text) + len(mention), part))
                part = mention
            text += part
        documents.append(Document(text, entities))
    return documents


@pytest.fixture(scope="session")
def training():
    return invented(48, 0)


@pytest.fixture(scope="session")
def held_out():
    return invented(16, 1)


@pytest.fixture(scope="session")
def split_labels(training):
    """The training reports, each labelled for only one of the two labels."""
    labels = ["AE", "Medication"] * (len(training) // 2)
    return [
        Document(one.text, [e for e in one.entities if e.label == label], annotated_labels=[label])
        for one, label in zip(training, labels, strict=True)
    ]


@pytest.fixture(scope="session")
def torch():
    torch = pytest.importorskip("torch")
    torch.set_num_threads(1)
    return torch


@pytest.fixture(scope="session")
def encoder(torch, tmp_path_factory, training):
    """A folder with no masked-language-model head. Unknown words fall apart into letters."""
    transformers = pytest.importorskip("transformers")
    words = {word for one in training for word in one.text.lower().replace(".", " ").split()}
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "?", *sorted(words | {*letters})]
    pieces += [f"##{letter}" for letter in letters]
    folder = tmp_path_factory.mktemp("encoder")
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=44,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return folder
