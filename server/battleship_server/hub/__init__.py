"""Rooms, matchmaking, presence and clocks. It knows neither Starlette nor Redis commands."""
