"""Strict rules: a cell that breaks one is wrong. They are learnt, or declared in a rules file.

`rulebook` holds the rules of a table, `checking` applies them, `declared` reads a rules file, and
`rules_file` writes one. Each kind of rule has a file, which also learns it.
"""
