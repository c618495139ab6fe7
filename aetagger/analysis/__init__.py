"""What needs context: parts of speech, concepts, cue scopes and connectives."""
