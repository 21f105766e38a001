import csv
import io

import pytest

from battleship_shared.spreadsheet import to_csv


def read(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_a_file_has_a_bom_and_crlf_and_its_numbers_are_bare():
    content = to_csv([["name", "score"], ["Zoë", -1, 0.5, None]])
    assert content == '\ufeff"name","score"\r\n"Zoë",-1,0.5,""\r\n'.encode()


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@x", " =1+1", "\t=1", "\r=1", "\uff1d1+1"])
def test_text_is_never_a_formula(text):
    assert read(to_csv([[text]])) == [[f"'{text}"]]


def test_other_text_comes_back_as_it_was():
    row = ['say "hi", twice', "two\nlines", "a;=1+1", "1+1", "", "Ада"]
    assert read(to_csv([row])) == [row]
