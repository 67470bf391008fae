"""A room as a client knows it, kept up to date by its events."""

from typing import Any

import msgspec
from msgspec import Struct

from sandlot.client.connection import Message


class Result(Struct, frozen=True):
    winner: int | None
    reason: str


class State(Struct, frozen=True):
    turn: int
    legal: list[str]
    view: dict[str, Any]
    result: Result | None


class Seat(Struct, frozen=True):
    id: str | None
    name: str
    bot: int | None
    program: bool = False


class Room(Struct):
    id: str
    game: str
    options: dict[str, int]
    status: str
    seq: int
    seats: list[Seat | None]
    moves: list[str]
    state: State
    mode: str
    rated: bool
    offers: list[Message]
    clock: Message | None
    next: str | None
    online: list[bool] = msgspec.field(default_factory=lambda: [False, False])

    def seats_of(self, player_id: str) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if seat and seat.id == player_id]

    def replace(self, whole: Message) -> None:
        fresh = msgspec.convert({"online": self.online, **whole}, Room)
        for name in self.__struct_fields__:
            setattr(self, name, getattr(fresh, name))

    def apply(self, event: Message) -> None:
        kind = event["type"]
        self.seq = event.get("seq", self.seq)
        self.status = event.get("status", self.status)
        self.clock = event.get("clock", self.clock)
        self.online = event.get("online", self.online)
        if "seats" in event:
            self.seats = msgspec.convert(event["seats"], list[Seat | None])
        if "state" in event:
            self.state = msgspec.convert(event["state"], State)
            self.status = "ended" if self.state.result else self.status
        if kind == "moved":
            self.moves = [*self.moves, event["move"]]
        elif kind == "rewound":
            self.moves = event["moves"]
        elif kind == "rematch":
            self.next = event["next"]

        if kind in ("moved", "rewound", "ended", "rematch"):
            self.offers = []
        elif kind in ("offered", "declined"):
            self.offers = [offer for offer in self.offers if offer["what"] != event["what"]]
        if kind == "offered":
            self.offers.append({name: value for name, value in event.items() if name not in ("type", "room", "seq")})
