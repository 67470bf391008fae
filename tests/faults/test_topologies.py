"""Redis in the forms in which it is run for real: behind Sentinel, as a Cluster, and with TLS and a password."""

import asyncio
import signal
import subprocess

import pytest
from redis.crc import key_slot

from sandlot.client import Client
from tests.harness import PATIENCE, Redis, eventually, free_port, friends, paired, run_sandlot, wait_for
from tests.tools import need_program


@pytest.fixture(params=["redis-server", "valkey-server"])
def program(request):
    return need_program(request.param)


def replicated(replica):
    return replica.client.info("replication").get("master_link_status") == "up"


async def read(server, path):
    """A route's answer, once the store can give it."""

    async def served():
        status, body = await server.http("GET", path)
        assert status in (200, 503), body
        return status == 200 and body

    return await eventually(served)


async def play_through(servers, fault):
    """Games between players on two nodes, in the middle of which `fault` strikes. No answered move may go."""
    async with Client(servers[0].url) as ann, Client(servers[1].url) as bo:
        tables = []
        for _ in range(24):
            room = await ann.create("dots", private=False)
            tables.append((room, await bo.join(room.id)))

        async def play(rooms, length):
            answered = list(rooms[0].moves)
            while len(answered) < length:
                for client, room in zip((ann, bo), rooms, strict=True):
                    await client.until(lambda room=room: room.status != "waiting" and len(room.moves) >= len(answered))
                client, room = (bo, rooms[1]) if rooms[0].state.turn else (ann, rooms[0])
                answered.append(room.state.legal[0])
                await client.move(room, answered[-1])
            await ann.until(lambda: len(rooms[0].moves) == length)
            assert (await read(servers[0], f"/api/rooms/{rooms[0].id}"))["moves"] == answered

        await asyncio.gather(*(play(rooms, 6) for rooms in tables))
        assert len((await servers[1].get("/api/rooms?limit=100"))["rooms"]) == len(tables)
        playing = asyncio.gather(*(play(rooms, 24) for rooms in tables))
        await ann.until(lambda: len(tables[0][0].moves) > 7)
        await asyncio.to_thread(fault)
        await playing
        assert len((await read(servers[1], f"/api/players/{ann.id}/games?limit=100"))["rooms"]) == len(tables)


async def test_games_go_on_through_a_sentinel_failover(program, start_redis, start_server, processes, tmp_path):
    primary = start_redis("--repl-diskless-sync-delay", 0, program=program)
    replicas = [
        start_redis("--replicaof", "127.0.0.1", primary.port, "--repl-diskless-sync-delay", 0, program=program)
        for _ in range(2)
    ]
    wait_for(lambda: all(map(replicated, replicas)))
    sentinels = [Redis(tmp_path / f"sentinel{n}") for n in range(3)]
    for sentinel in sentinels:
        lines = [f"port {sentinel.port}", "bind 127.0.0.1", f"sentinel monitor main 127.0.0.1 {primary.port} 2"]
        lines += ["sentinel down-after-milliseconds main 2000", "sentinel failover-timeout main 5000"]
        (sentinel.folder / "sentinel.conf").write_text("\n".join(lines))
        sentinel.command = [program, "sentinel.conf", "--sentinel"]
        processes.append(sentinel)
        sentinel.start()
    for sentinel in sentinels:
        wait_for(
            lambda s=sentinel: all(
                s.client.sentinel_master("main")[n] == 2 for n in ("num-slaves", "num-other-sentinels")
            )
        )

    hosts = ",".join(f"127.0.0.1:{port}" for port in (free_port(), *(sentinel.port for sentinel in sentinels)))
    servers = [start_server(redis_url=f"redis+sentinel://{hosts}/main", wait_replicas=1) for _ in range(2)]
    await play_through(servers, primary.kill)
    assert sorted(replica.client.info("replication")["role"] for replica in replicas) == ["master", "slave"]


async def test_no_ok_comes_until_the_replicas_hold_the_move(connect, start_redis, start_server):
    primary = start_redis("--repl-diskless-sync-delay", 0)
    replica = start_redis("--replicaof", "127.0.0.1", primary.port)
    wait_for(lambda: replicated(replica) and primary.client.set("x", 1) and primary.client.wait(1, 100))
    server = start_server(redis_url=primary.url, wait_replicas=1)
    ann, bo = await connect(server), await connect(server)
    room = await friends(ann, bo)
    replica.send_signal(signal.SIGSTOP)
    for _ in range(2):  # The resend finds the move on the primary, which is not enough either.
        assert await ann.attempt("move", room=room, move="t1", after=1) == "unavailable"
    replica.send_signal(signal.SIGCONT)
    await eventually(lambda: ann.succeeds("move", room=room, move="t1", after=1))


def cluster_of(count, program, start_redis):
    """Three primaries, and the rest replicas. Returns them with their addresses."""
    flags = "--cluster-enabled", "yes", "--cluster-node-timeout", 3000, "--repl-diskless-sync-delay", 0
    members = [start_redis(*flags, "--cluster-port", free_port(), program=program) for _ in range(count)]
    hosts = [f"127.0.0.1:{member.port}" for member in members]
    create = "--cluster", "create", *hosts, "--cluster-replicas", str(count // 3 - 1), "--cluster-yes"
    subprocess.run([need_program("redis-cli", "valkey-cli"), *create], check=True, capture_output=True)
    wait_for(lambda: all(member.client.cluster("info")["cluster_state"] == "ok" for member in members))
    return members, hosts


async def test_rooms_spread_over_three_cluster_primaries(program, connect, start_redis, start_server, tmp_path):
    primaries, hosts = cluster_of(3, program, start_redis)
    servers = [start_server(redis_url=f"redis+cluster://{host}") for host in hosts[:2]]

    def restart_one():
        primaries[2].kill()
        primaries[2].start()

    await play_through(servers, restart_one)
    room, (_, second) = await paired(await connect(servers[0]), await connect(servers[1]))
    await second.request("resign", room=room)
    assert (await servers[0].get(f"/api/players/{second.id}"))["ratings"]["dots"]["games"] == 1
    assert all(primary.client.keys("sandlot:*:room:*") for primary in primaries)
    saved = run_sandlot("backup", tmp_path / "backup", "--redis-url", f"redis+cluster://{hosts[0]}")
    assert "4 players and 25 games" in saved.stdout


async def test_games_go_on_when_a_cluster_promotes_a_replica(program, start_redis, start_server):
    members, hosts = cluster_of(9, program, start_redis)
    doomed, replicas = members[0], members[3:]
    wait_for(lambda: all(map(replicated, replicas)))
    servers = [start_server(redis_url=f"redis+cluster://{hosts[0]}", wait_replicas=1) for _ in range(2)]
    await play_through(servers, doomed.kill)
    assert [replica.client.info("replication")["role"] for replica in replicas].count("master") == 1


def move_slot(slot, source, target):
    """As `redis-cli --cluster reshard` does, but a key at a time, so that requests meet a slot that is half moved."""
    giver, taker = (member.client.cluster("myid") for member in (source, target))
    target.client.execute_command("CLUSTER", "SETSLOT", slot, "IMPORTING", giver)
    source.client.execute_command("CLUSTER", "SETSLOT", slot, "MIGRATING", taker)
    while found := source.client.execute_command("CLUSTER", "GETKEYSINSLOT", slot, 1):
        source.client.migrate("127.0.0.1", target.port, found, 0, PATIENCE * 1000)
    for member in (target, source):
        member.client.execute_command("CLUSTER", "SETSLOT", slot, "NODE", taker)


async def test_games_go_on_while_a_cluster_moves_their_slots(program, start_redis, start_server):
    (source, target, _), hosts = cluster_of(3, program, start_redis)
    servers = [start_server(redis_url=f"redis+cluster://{host}") for host in hosts[:2]]

    def reshard():
        assert source.client.keys("sandlot:*:room:*")
        for slot in set(map(key_slot, source.client.keys())):
            move_slot(slot, source, target)

    await play_through(servers, reshard)
    assert not source.client.keys("sandlot:*:room:*")


async def test_tls_a_password_and_a_database_number(connect, start_server, processes, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = [need_program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)  # noqa: ASYNC221
    port = free_port()
    tls = "--tls-port", port, "--tls-key-file", key, "--tls-cert-file", certificate, "--tls-auth-clients", "no"
    processes.append(redis := Redis(tmp_path / "redis", *tls, program=need_program("redis-server")))
    redis.start().client.config_set("requirepass", "p@ss")
    server = start_server(redis_url=f"rediss://:p%40ss@127.0.0.1:{port}/3?ssl_ca_certs={certificate}")
    ann, bo = await connect(server), await connect(server)
    await ann.play(await friends(ann, bo), "t1")
    await bo.expect("presence", online=[True, True])
    assert list(redis.client.info("keyspace")) == ["db3"]
