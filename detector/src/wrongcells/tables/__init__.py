"""Files to DataFrames, and DataFrames to features. Nothing here knows of labels."""
