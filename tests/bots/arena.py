import contextlib

from battleship_client.bots.arena.entrants import named
from battleship_client.bots.arena.standings import Standings
from battleship_client.bots.arena.tournament import Tournament


def report(specs, terms, processes=1):
    standings = Standings(named(specs), terms, {})
    with contextlib.closing(Tournament(specs, terms.move_seconds, processes, prints=False)) as tournament:
        assert [news.fault for batch in tournament.load() for news in batch] == [None] * len(specs)
        for batch in tournament.play(terms):
            for played in batch:
                standings.add(played.match, played.duel)
    return standings.report()
