"""`FormulaDetector`: this project's extension of the paper's idea. See detector/README.md."""
