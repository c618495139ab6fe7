"""From mentions to cases: assertion, links, codes and onset."""
