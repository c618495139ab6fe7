"""A tagged report reduced to its case, which the listing, the summary and the review page share."""
