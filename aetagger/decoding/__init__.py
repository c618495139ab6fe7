"""The best tags and their probabilities, for every kind of model."""
