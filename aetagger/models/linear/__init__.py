"""Models of weighted features: prediction, training and explanations."""
