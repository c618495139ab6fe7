"""The mention classifier: a linear model over named features of a mention and its context."""
