"""Facts of the case: the patient, seriousness, outcome, and what was done about a drug."""
