"""What the engine's kernels and the detector's share: how they are compiled and cached."""
