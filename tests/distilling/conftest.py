from tests.taggers.conftest import crf, encoder, held_out, split_labels, torch, training

__all__ = ["crf", "encoder", "held_out", "split_labels", "torch", "training"]
