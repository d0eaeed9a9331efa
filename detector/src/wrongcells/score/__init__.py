"""The score of how unusual a row is: its formulas, how they are learnt, and their reasons."""
