"""Find medications, doses, adverse events, tests and times in safety narratives."""
