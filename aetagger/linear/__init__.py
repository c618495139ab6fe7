"""The engine behind every linear tagger: feature templates, matrices, scoring and decoding."""
