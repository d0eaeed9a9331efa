"""The detector of wrong cells. Its package is in src/; this file lets its tests be imported."""
