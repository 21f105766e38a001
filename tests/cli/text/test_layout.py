from battleship_client.cli.text.layout import table


def test_a_tables_columns_line_up_under_wide_characters_accents_and_joined_emoji():
    names = ["abcd", "白鯨", "Zoe\u0308y", "👩\u200d🚀ab"]
    assert table([[name, "|"] for name in names]).split("\n") == [f"{name}  |" for name in names]
