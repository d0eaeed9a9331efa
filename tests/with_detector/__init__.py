"""The tests of the study that need the detector: its kernels, or a wheel with both packages."""
