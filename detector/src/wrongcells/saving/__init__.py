"""Models as Python source, and models from files of older formats."""
