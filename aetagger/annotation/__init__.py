"""Building a corpus: choosing reports, agreement, merging and statistics."""
