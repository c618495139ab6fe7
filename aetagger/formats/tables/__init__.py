"""CSV, xlsx and Parquet."""
