"""Turns one function, from a state to a move, into a bot that people can challenge from the lobby."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from sandlot.client.connection import Refused
from sandlot.client.room import Room, State
from sandlot.client.session import Client

log = logging.getLogger(__name__)

Chooser = Callable[[State], str]
_PATIENCE_SECONDS = 600
"""How long a bot waits for a rematch, or for a move from someone who has left."""


def run_bot(url: str, choose: Chooser, *, name: str, games: Sequence[str], token_file: str | None = None) -> None:
    """Play until interrupted. With `token_file`, the bot keeps its identity and its games across restarts."""
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve_bot(url, choose, name=name, games=games, token_file=token_file))


async def serve_bot(
    url: str, choose: Chooser, *, name: str, games: Sequence[str], token_file: str | None = None
) -> None:
    """As `run_bot`, inside a running event loop. `choose` runs in a thread, so it may take its time."""
    async with (
        Client(url, token=read_token(token_file), name=name, program=True) as client,
        asyncio.TaskGroup() as tasks,
    ):
        keep_token(token_file, client)
        await client.host(list(games))
        attended: set[str] = set()

        def unattended() -> set[str]:
            return {*client.unfinished, *client.rooms} - attended

        async def attend(room_id: str) -> None:
            room = client.rooms.get(room_id) or await client.join(room_id)
            await _play(client, room, choose)
            await _await_rematch(client, room, games)
            if room.next:
                await client.join(room.next)
            client.unfinished = [other for other in client.unfinished if other != room_id]
            await client.leave(room)
            attended.discard(room_id)

        while True:
            await client.until(unattended)
            for room_id in unattended():
                attended.add(room_id)
                tasks.create_task(attend(room_id))


def read_token(path: str | Path | None) -> str | None:
    return Path(path).read_text().strip() if path and Path(path).exists() else None


def keep_token(path: str | Path | None, client: Client) -> None:
    if path and client.token:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).touch(mode=0o600)
        Path(path).write_text(client.token)


async def _play(client: Client, room: Room, choose: Chooser) -> None:
    after = -1
    while True:
        await _await_turn(client, room, after)
        if room.status == "ended":
            return
        after = room.seq
        try:
            await client.move(room, await asyncio.to_thread(choose, room.state), after)
        except Exception as error:
            if not isinstance(error, Refused) or error.code not in ("stale", "game_over", "rate_limited"):
                log.exception("resigning, since the bot's function gave no legal move")
                with contextlib.suppress(Refused):
                    await client.resign(room)
            elif error.code == "rate_limited":
                await asyncio.sleep(1)
                after = -1


async def _await_turn(client: Client, room: Room, after: int) -> None:
    """Or the end of the game. Deserted games are ended, since they would use up the bot's quota of rooms."""
    while True:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await client.until(lambda: room.status == "ended" or (client.is_to_move(room) and room.seq > after))
                return
        with contextlib.suppress(Refused, ConnectionError):
            try:
                await client.request("claim", room=room.id)
            except Refused as refusal:
                if refusal.why == "claim_too_early":
                    await client.resign(room)


async def _await_rematch(client: Client, room: Room, games: Sequence[str]) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while not room.next:
                await client.until(lambda: room.next or room.offers)
                if room.offers:
                    answer = "offer" if room.offers[0].get("game", room.game) in games else "decline"
                    room.offers = []
                    with contextlib.suppress(Refused, ConnectionError):
                        await client.request(answer, room=room.id, what="rematch")
