"""The paper's experiment under many readings, and the one closest to the authors'."""
