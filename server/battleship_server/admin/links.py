"""Ids and codes, which the host may give bare or as a link."""


def id_in(typed: str) -> str:
    return typed.strip().rstrip("/").rpartition("/")[2]
