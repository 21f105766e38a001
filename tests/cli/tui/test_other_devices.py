from tests.cli.tui.person import playing
from tests.support.players import second_device


async def test_a_game_begun_on_another_device_opens_from_the_menu_and_is_announced_in_a_game(
    server, home, bob
):
    async with playing(server, menu=True) as ada:
        await ada.sees("Play online")
        async with second_device(server, home) as phone:
            first = await phone.join(await bob.invite())
            await ada.sees(first.game, "you against Bob")
            second = await phone.join(await bob.invite())
            await ada.sees(first.game, "Ctrl-G goes there")
            await ada.press("escape")
            await ada.sees(second.game, "you against Bob")


async def test_a_game_begun_on_another_device_leaves_a_seek_standing(server, home, bob, pool):
    heard = []
    async with playing(server, fleet="random", pool=pool) as ada:
        await ada.sees("Looking for an opponent")
        ada.app.page.hear = lambda event: heard.append(getattr(event, "game", None))
        async with second_device(server, home) as phone:
            other = await phone.join(await bob.invite())
            await ada.until(lambda: other.game in heard)
            await ada.pilot.pause()
            await ada.sees("Looking for an opponent")
            await ada.sees((await bob.seek(pool=pool)).game)


async def test_the_menu_takes_up_a_name_given_on_another_device_and_does_not_undo_it(server, home):
    async with playing(server, menu=True, name="Ada") as ada:
        await ada.sees("Ada")
        async with second_device(server, home) as phone:
            await phone.rename("Grace")
            await ada.sees("Grace")
            await ada.clicks("Play the computer")
            await ada.sees("afloat")
            assert ada.app.page.game.players[0].name == "Grace"
