"""What the labels of the shipped models mean to the steps that follow tagging."""

DRUG_LABELS = frozenset({"Medication", "Vaccine"})
EVENT_LABELS = frozenset({"AE", "nervous_AE", "other_AE"})
CONDITION_LABELS = EVENT_LABELS | {"Indication", "OSSD", "History"}
TIME_LABELS = frozenset({"Time", "temporal_expression"})
# Everything else is clinical and carries an assertion, a user's own labels included.
NON_CLINICAL_LABELS = TIME_LABELS | {"Age", "Dosage", "Route", "Frequency", "Duration"}

FAERS_LABELS = (
    "Medication",
    "Dosage",
    "Route",
    "Frequency",
    "Duration",
    "Indication",
    "AE",
    "OSSD",
    "Treatment",
)
