"""All compiled code: a file for each section of the paper, tied together in `evolve`."""
