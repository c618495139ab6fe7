"""Teaching a CRF from a stronger model and unlabelled reports."""
