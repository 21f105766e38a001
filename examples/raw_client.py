"""Play one game with nothing but a websocket and JSON: python raw_client.py ws://127.0.0.1:8000/ws"""

import json
import random
import sys

from websockets.sync.client import connect

squares = [f"{row}{column}" for row in "ABCDEFGHIJ" for column in range(1, 11)]
random.shuffle(squares)
seat = None

with connect(sys.argv[1], proxy=None) as socket:
    socket.send(json.dumps({"type": "hello", "version": 1, "name": "Example", "bot": True}))
    socket.send(json.dumps({"type": "seek"}))
    for frame in socket:
        message = json.loads(frame)
        if message["type"] == "error" and message["code"] != "stale":
            sys.exit(message["message"])
        if message["type"] == "snapshot":
            seat = message["seat"]
        if message["type"] in ("snapshot", "fired") and message["turn"] == seat:
            aim = [squares.pop() for _ in range(message["shots_due"])]
            fire = {"type": "fire", "game": message["game"], "squares": aim, "seq": message["seq"]}
            socket.send(json.dumps(fire))
        if message["type"] == "ended":
            print("I win" if message["outcome"]["winner"] == seat else "I lose")
            break
