from tests.random_journeys import run


def test_nothing_that_people_do_fails_a_page_or_is_stored_under_another_member():
    counts = run(1000, seed=2)
    assert counts["holds under a name"] and counts["quick swaps"] and counts["faults: gone"]
