"""How a model file records its feature groups, so that loading can tell if one has changed."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from aetagger.errors import ModelError
from aetagger.features.catalogue import BUILT_IN
from aetagger.features.sources import Sources
from aetagger.linear.groups import FeatureGroup, Template, column_of
from aetagger.text.batch import Batch

Record = dict[str, Any]

# Invented. Saved models hold hashes of its features, so it must never change.
_PROBE = "Hx of asthma. Pt took Lisinopril 20 mg IV for pain, but had no fever; possible RASH."
_SAMPLE_SIZE = 200


def record_groups(
    groups: Sequence[FeatureGroup], training: Batch, select: Callable[[Iterable[str]], list[str]]
) -> list[Record]:
    """Describe groups by name, settings and a fingerprint of their output.

    `select` chooses the keys of the training text that the file may hold as samples.
    """
    probe = Batch([_PROBE])
    records = []
    for group in groups:
        # A user's group may have nothing to say of the probe.
        samples = [
            []
            if group.name in BUILT_IN
            else _telling_keys(template, select(column_of(training, template.column).keys))
            for template in group.templates
        ]
        fingerprint = _fingerprint(group, samples, probe)
        records.append(
            {
                "name": group.name,
                "settings": dict(group.settings),
                "samples": samples,
                "fingerprint": fingerprint,
            }
        )
    return records


def restore_groups(
    records: Sequence[Record], sources: Sources, supplied: Sequence[FeatureGroup]
) -> list[FeatureGroup]:
    """Return the recorded groups, from the built-in and the `supplied` ones."""
    probe = Batch([_PROBE])
    own = {group.name: group for group in supplied}
    groups = []
    for record in records:
        name = record["name"]
        if name not in own and name not in BUILT_IN:
            raise ModelError(
                f"it needs the custom feature group {name!r}: pass it with "
                "load(path, groups=[...]) or --plugin MODULE"
            )
        group = own[name] if name in own else BUILT_IN[name](sources)
        if _fingerprint(group, record["samples"], probe) != record["fingerprint"]:
            raise ModelError(
                f"the feature group {name!r} is not the one that it was trained with (its settings "
                f"were {record['settings']}): supply the original, or train again"
            )
        groups.append(group)
    return groups


def _telling_keys(template: Template, keys: Iterable[str]) -> list[str]:
    """Return a sample of keys that takes from each distinct output in turn."""
    by_output: dict[frozenset[tuple[str, float]], list[str]] = {}
    for key in sorted(keys):
        by_output.setdefault(frozenset(template.features(key)), []).append(key)
        if len(by_output) == _SAMPLE_SIZE:
            break
    in_turns = chain.from_iterable(zip_longest(*by_output.values()))
    return list(islice((key for key in in_turns if key is not None), _SAMPLE_SIZE))


def _fingerprint(group: FeatureGroup, samples: Sequence[list[str]], probe: Batch) -> str:
    outputs: list[object] = [dict(group.settings), len(group.templates)]
    for template, keys in zip(group.templates, samples, strict=False):
        outputs.append(template.offsets)
        for key in column_of(probe, template.column).values() + keys:
            outputs.append(sorted(f"{name}={value:.3f}" for name, value in template.features(key)))
    return hashlib.sha256(json.dumps(outputs, sort_keys=True).encode()).hexdigest()[:16]
