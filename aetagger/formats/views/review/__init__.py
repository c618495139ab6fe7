"""The self-contained HTML page for reviewing tagged reports."""
