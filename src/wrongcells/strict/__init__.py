"""Strict rules hold in all rows but a few, and a cell that breaks one is wrong.

`rulebook` learns and saves them, and `checking` applies them. Each kind of rule has a file.
"""
