"""Page judges, link scorers, tunnelling rules, and their named combinations."""
