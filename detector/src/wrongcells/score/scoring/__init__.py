"""The parts of a fitted model, and how they give a row its score."""
