import contextlib

from battleship_client.bots.arena.coordinator import Coordinator
from battleship_client.bots.arena.entrants import named
from battleship_client.bots.arena.standings import Standings


def report(specs, terms, processes=1):
    standings = Standings(named(specs), terms, {})
    with contextlib.closing(Coordinator(specs, terms.move_seconds, processes, prints=False)) as coordinator:
        assert [news.fault for batch in coordinator.load() for news in batch] == [None] * len(specs)
        for batch in coordinator.play(terms):
            for played in batch:
                standings.add(played.match, played.duel)
    return standings.report()
