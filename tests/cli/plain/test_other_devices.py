from tests.support.players import second_device


async def test_a_game_begun_on_another_device_disturbs_neither_a_seek_nor_a_game(
    battleship, server, home, bob, pool
):
    ada = await battleship("play", "--pool", pool, "--fleet", "random", "--plain", terminal=True)
    await ada.expect("Looking for an opponent")
    async with second_device(server, home) as phone:
        other = await phone.computer("easy")
        notice = f"against Easy.*\nType switch.*\n.* --join {other.game}"
        await ada.expect(notice)
        game = await bob.seek(pool=pool)
        await ada.expect(f"Game {game.game}: you against Bob")
        if game.my_turn:
            await bob.fire(game, "A1")
        await ada.expect(notice)
        await phone.wait_for_turn(other)
        await phone.fire(other, "C7")
        await phone.resign(other)
        await bob.resign(game)
        await ada.expect(r"(?s)You win: Bob resigned.*Rematch\?")
    assert "C7" not in ada.output.replace(game.game, "").replace(other.game, "").replace(pool, "")
    assert "You lose" not in ada.output


async def test_quitting_names_the_game_that_was_open_and_not_a_more_pressing_one(
    battleship, server, home, bob
):
    ada = await battleship("play", "--computer", "easy", "--fleet", "random")
    code = (await ada.expect(r"Game (\w+): you against"))[1]
    async with second_device(server, home) as phone:
        await bob.join(await phone.invite(turn_seconds=600))
        await ada.expect("Type switch to go there")
        ada.type("quit")
        await ada.expect(f"Game {code} is not over. To resume it:\n.* --join {code}")
