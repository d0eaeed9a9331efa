"""What the jobs of the study share: its data, the paper's experiment, and the verdicts."""
