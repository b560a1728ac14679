from semcrawl.api.strategies import split_strategies


def test_commas_part_strategies_but_not_their_options():
    written = ["shark, segment:twin=off,history=off,fish", "shark", "best-first:n=4"]
    parted = ["shark", "segment:twin=off,history=off", "fish", written[2]]
    assert split_strategies(written) == parted
