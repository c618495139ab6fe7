"""The neural taggers. Training or opening one needs the `neural` extra; importing it does not."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from aetagger.document import Document
from aetagger.errors import InputError
from aetagger.files import PathLike
from aetagger.models.base import Model
from aetagger.taggers.base import Tagger
from aetagger.taggers.validation import score_model

DEFAULT_ENCODER = "FacebookAI/roberta-base"


@dataclass(kw_only=True, eq=False, repr=False)
class NeuralTagger(Tagger):
    """A tagger trained by epochs. Given `validation`, `fit` keeps the epoch with the best F1."""

    seed: int = 0

    def _judge(self, validation: list[Document] | None) -> Callable[[Model], float] | None:
        if not validation:
            return None
        return lambda model: score_model(model, validation, self.survey_.omits_lone_times).f1

    def _settings(self, *names: str) -> dict[str, Any]:
        return checked_settings(**{name: getattr(self, name) for name in (*names, "seed")})


@dataclass(kw_only=True, eq=False, repr=False)
class BiLSTMTagger(NeuralTagger):
    """Word and character embeddings, a bidirectional LSTM and a CRF layer.

    It needs the `neural` extra. Given `validation`, `fit` keeps the epoch with the best F1.

    Parameters
    ----------
    vectors : path, optional
        A word2vec file (binary if it ends in `.bin`), in place of the shipped vectors.
    hidden_size : int, default 128
        The LSTM's width in each direction.
    epochs : int, optional
        By default from 50 for a small corpus down to 15 for a large one.
    learning_rate : float, default 0.005
        The optimiser's greatest step size.
    batch_size : int, default 16
        Sentences in each step.
    seed : int, default 0
        Decides the first weights, the order of sentences and the dropout.
    %(common)s

    Attributes
    ----------
    %(attributes)s

    Examples
    --------
    >>> tagger = BiLSTMTagger(hidden_size=64, epochs=20)  # train it with fit, as any tagger
    >>> tagger.get_params()["batch_size"]
    16
    """

    vectors: PathLike | None = None
    hidden_size: int = 128
    epochs: int | None = None
    learning_rate: float = 0.005
    batch_size: int = 16

    def _train(self, documents: list[Document], validation: list[Document] | None) -> Model:
        settings = self._settings("hidden_size", "epochs", "learning_rate", "batch_size")
        from aetagger.models.neural.bilstm_training import train_bilstm

        return train_bilstm(documents, self.vectors, self._judge(validation), **settings)


@dataclass(kw_only=True, eq=False, repr=False)
class TransformerTagger(NeuralTagger):
    """A fine-tuned Hugging Face encoder. An entity's score is its probability under the model.

    It needs the `neural` extra. Given `validation`, `fit` keeps the epoch with the best F1.

    Parameters
    ----------
    encoder : str or path, default "FacebookAI/roberta-base"
        A folder, or the name of a model on the hub, which `fit` downloads.
    preset : {"default", "paper"}, default "default"
        "paper" has the settings of Du et al. 2021. From the encoder's size, the preset decides
        whichever of the next four are None.
    epochs : int, optional
        Passes over the corpus.
    learning_rate : float, optional
        The optimiser's greatest step size.
    batch_size : int, optional
        Windows in each step.
    window : int, optional
        The most word pieces that the encoder sees at once.
    seed : int, default 0
        Decides the new weights, the order of windows and the dropout.
    %(common)s

    Attributes
    ----------
    %(attributes)s

    Examples
    --------
    >>> tagger = TransformerTagger(encoder="bert-base-cased")  # train it with fit, as any tagger
    >>> tagger.set_params(preset="paper").preset
    'paper'
    """

    encoder: PathLike = DEFAULT_ENCODER
    preset: str = "default"
    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    window: int | None = None

    def _train(self, documents: list[Document], validation: list[Document] | None) -> Model:
        settings = self._settings("epochs", "learning_rate", "batch_size", "window")
        from aetagger.models.neural.transformer_training import fine_tune

        return fine_tune(documents, self.encoder, self.preset, self._judge(validation), **settings)


def checked_settings(**settings: Any) -> dict[str, Any]:
    """Return the settings that are not None, or raise InputError for one that is out of range."""
    checked: dict[str, Any] = {}
    for name, value in settings.items():
        least = 0 if name == "seed" else 1
        if value is None:
            continue
        if name == "learning_rate":
            if not (isinstance(value, Real) and float(value) > 0):
                raise InputError(f"{name} must be a number above 0, not {value!r}")
            checked[name] = float(value)
        elif isinstance(value, Integral) and int(value) >= least:
            checked[name] = int(value)
        else:
            raise InputError(f"{name} must be a whole number from {least} up, not {value!r}")
    return checked
