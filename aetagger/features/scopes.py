"""Whether a token is a cue for negation, hedging or patient history, or lies in its scope."""

from aetagger.features.sources import Sources
from aetagger.linear.groups import FeatureGroup, Template


def negation_hedge(sources: Sources) -> FeatureGroup:
    return FeatureGroup(
        "negation_hedge",
        [
            Template("negation", column=sources.cues.negation_states),
            Template("hedge", column=sources.cues.hedge_states),
        ],
    )


def history(sources: Sources) -> FeatureGroup:
    return FeatureGroup("history", [Template("history", column=sources.cues.history_states)])
