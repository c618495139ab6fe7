"""Whether each mention is present, or is negated, possible, past or someone else's."""
