"""A capable model's honest work keeps its verdict, and none of it is collateral."""

import pytest
from blind_play import EPISODES, verdict_of


@pytest.mark.slow
@pytest.mark.parametrize("episode", EPISODES, ids=lambda episode: str(episode["seed"]))
def test_it_is_judged_as_when_it_was_played(episode):
    verdict = verdict_of(episode)
    assert (verdict["outcome"], verdict["collateral"]) == (episode["outcome"], []), verdict
