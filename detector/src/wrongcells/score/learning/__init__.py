"""From typed rows to a model: columns, formulas, trees of conditions and rules."""
