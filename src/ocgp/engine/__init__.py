"""All compiled code: a file for each section of the paper, tied together in `evolve`.

`terms`, `term_search` and `distances` serve `FormulaDetector`.
"""
