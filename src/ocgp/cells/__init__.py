"""What the text of a cell means. The study's encoding and the detector both read it so."""
