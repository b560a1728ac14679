"""The page classifiers that `--classifier` names."""
