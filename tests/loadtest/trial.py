import asyncio

from battleship_client import Address
from battleship_client.bots import load_bot
from battleship_client.loadtest.plan import Plan
from battleship_client.loadtest.report.stats import Count
from battleship_client.loadtest.run.generator import LoadGenerator


class Trial:
    """One process's load, run inside the test so that the test can say when it has seen enough."""

    def __init__(self, urls, bot=None, **options):
        plan = Plan(tuple(map(Address.parse, urls)), **{"games": 1, "duration": 0} | options)
        bot = bot or load_bot("random")
        bot.seed(1)
        self.load = LoadGenerator(plan, bot)
        self.stats = self.load.stats
        self.running = asyncio.create_task(self.load.run())

    @property
    def faults(self):
        return {str(fault): count for fault, count in self.stats.faults.items()}

    @property
    def shots(self):
        return self.stats.counts[Count.SHOTS_ANNOUNCED]

    async def until(self, condition):
        async with asyncio.timeout(30):
            while not condition():
                assert not self.stats.own_fault
                await asyncio.sleep(0.005)

    async def play(self, shots):
        enough = self.shots + shots
        await self.until(lambda: self.shots >= enough)

    async def finish(self):
        """End the games, and give every fault that the referee found."""
        self.load.stop()
        async with asyncio.timeout(30):
            await self.running
        assert not self.stats.own_fault
        return self.faults

    async def close(self):
        self.running.cancel()
        await asyncio.wait([self.running])
        await self.load.close()
