"""Playing alone: each game's solo mode, two on one screen, and the daily puzzle."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from playwright.async_api import Locator, expect

from sandlot.games.catalog import GAMES
from tests.browser.boards import play_move
from tests.browser.visitor import PHONE, Visitor, type_move


def stat(player: Visitor, name: str) -> Locator:
    return player.page.locator(f".stat-{name} b")


async def test_a_dara_win_raises_the_streak_and_the_level_and_new_ends_it(visit):
    player = await visit()
    await player.start("dara", "Play a bot")
    await expect(stat(player, "best")).to_have_text("-")
    await expect(player.page.locator(".actions > *")).to_have_text(["New"])
    # The server's bot has a seed of its own, so once in a while it takes a second game to beat it.
    while (await player.play_out(player.decent, type_move))["state"]["result"]["winner"] != 0:
        await player.press("Next game")
        await player.sees(moves=0)
    await expect(stat(player, "streak")).to_have_text("1")
    await player.press("Next game")
    await expect(player.page.locator(".seats")).to_contain_text("Level 2")

    untouched = await player.room_id()
    await player.press("New")
    await player.leaves(untouched)
    await player.play()
    await expect(stat(player, "streak")).to_have_text("1")
    await player.press("New")
    await expect(player.dialog).to_contain_text("ends your streak")
    await player.confirm("Give it up")
    await expect(stat(player, "streak")).to_have_text("0")
    await expect(stat(player, "best")).to_have_text("1")


async def test_a_dots_run_scores_and_ends_with_its_last_leaf(visit):
    player = await visit(**PHONE)
    await player.start("dots", "Play a bot")
    leaves = player.page.locator(".leaves")
    await expect(leaves).to_have_attribute("aria-label", "Leaves left: 3")
    room = await player.play_out(player.decent)
    mine = room["state"]["view"]["boxes"].count("0")
    won = mine > 4
    await expect(stat(player, "score")).to_have_text(str(10 * mine + won * (100 + 10 * (2 * mine - 9))))

    await player.press("Next game")
    await player.leaves(room["id"])
    assert (await player.room())["seats"][0]["bot"] == 1, "Nutmeg starts the second game"
    for left, change in list(zip((2, 1, 0), ("4×4", "Medium", "New"), strict=True))[not won :]:
        await player.play()
        given_up = await player.room_id()
        await player.press(change)
        await player.confirm("Give it up")
        await player.leaves(given_up)
        await expect(leaves).to_have_attribute("aria-label", f"Leaves left: {left or 3}")
    await expect(player.control("Medium")).to_have_attribute("aria-pressed", "true")
    await expect(stat(player, "score")).to_have_text("0")
    await expect(stat(player, "best")).to_have_text(re.compile(r"\d+0") if mine else "-")


async def test_the_keys_for_hint_undo_new_and_daily(visit):
    player = await visit()
    await player.open("/solo/dots")
    await player.play("a1-b1")
    await player.sees(moves=2, active="true")
    await player.page.keyboard.press("h")
    await expect(player.page.locator('[data-target][aria-label*="suggested"]')).to_have_count(1)
    await player.page.keyboard.press("u")
    await player.sees(moves=0)
    first = await player.room_id()
    await player.page.keyboard.press("n")
    await expect(player.dialog).to_contain_text("costs a leaf")
    await player.page.keyboard.press("Enter")
    await player.leaves(first)
    await expect(player.control("Daily")).to_be_visible()
    await player.page.keyboard.press("d")
    await player.sees(mode="daily")


async def test_opening_a_page_never_gives_up_a_solo_game(visit):
    player = await visit()
    tab = Visitor(await player.page.context.new_page(), player.site)
    await player.open("/settings")
    await expect(player.control("Your profile")).to_be_visible()
    await tab.open("/solo/dots")
    await tab.play()
    game = await tab.room_id()
    await tab.page.reload()
    await tab.sees(room=game, moves=2)

    await player.press("Sandlot")
    await player.press("5×5")
    await player.press("Play a bot", player.page.locator('[data-game="dots"]'))
    await player.sees(room=game, moves=2)
    await player.press("Daily")
    await player.sees(mode="daily")
    await player.page.go_back()
    await player.sees(room=game, status="playing")


async def test_streaks_keeps_a_tally_and_alternates_the_starter(visit):
    player = await visit()
    await player.start("streaks", "Play a bot")
    await expect(player.control("Medium")).to_have_attribute("aria-pressed", "true")
    won = await player.play_out(player.best)
    await expect(stat(player, "wins")).to_have_text("1")
    await player.press("Hard")
    await player.leaves(won["id"])
    assert (await player.play_out())["seats"][0]["bot"] == 3
    await expect(player.headline).to_contain_text("Tally won")
    await expect(stat(player, "losses")).to_have_text("1")


@pytest.mark.parametrize("game", GAMES)
async def test_two_players_share_a_screen_and_take_turns_to_start(visit, game):
    pair = await visit(**PHONE)
    await pair.start(game, "Two players, one screen")
    await expect(pair.headline).to_contain_text("Player 1 to move")
    await pair.play()
    await expect(pair.headline).to_contain_text("Player 2 to move")
    await pair.play()
    await pair.press("Undo")
    await pair.sees(moves=1)
    await pair.press("New")
    await pair.confirm("Resign")
    await pair.sees(moves=0)
    await expect(pair.headline).to_contain_text("Player 2 to move")
    await expect(pair.page.locator(".stats")).to_have_count(0)


async def solve(player: Visitor) -> None:
    await player.play_out(player.best)
    await expect(player.headline).to_contain_text("Solved!")


@pytest.mark.parametrize("zone", ["Pacific/Tongatapu", "Pacific/Honolulu"])
async def test_the_daily_puzzle_is_that_of_the_players_own_day(visit, zone):
    player = await visit(timezone_id=zone)
    days = {datetime.now(ZoneInfo(zone)).date().isoformat()}
    await player.open("/daily")
    await player.sees(mode="daily")
    days.add(datetime.now(ZoneInfo(zone)).date().isoformat())
    daily = (await player.room())["daily"]
    assert daily["date"] in days
    await expect(player.page.locator(".goal")).to_have_text(f"Finish with {daily['target']} boxes.")

    # Midnight passes in mid-puzzle, and the page is reloaded.
    puzzle = await player.room_id()
    await player.page.clock.set_system_time(datetime.now(UTC) + timedelta(days=1))
    await player.page.reload()
    await player.sees(room=puzzle)
    await solve(player)
    await expect(stat(player, "streak")).to_have_text("1")


@pytest.mark.parametrize(("moment", "day"), [("2025-10-25T22:30Z", "2025-10-26"), ("2025-10-26T22:30Z", "2025-10-26")])
async def test_the_day_on_which_clocks_change_lasts_25_hours(visit, moment, day):
    player = await visit(timezone_id="Europe/Berlin")
    await player.page.clock.set_fixed_time(datetime.fromisoformat(moment))
    await player.open("/daily")
    await expect(player.page.get_by_label("Day", exact=True)).to_have_value(day)


async def test_a_losing_line_resets_a_puzzle_and_a_past_day_is_shared_without_a_streak(visit):
    player = await visit()
    await player.open("/daily/2025-10-07")
    await expect(player.page.locator(".stats")).to_be_visible()
    await player.press("The day before")
    await expect(player.page).to_have_url(re.compile("2025-10-06$"))
    await expect(player.page.locator(".goal")).to_contain_text("Not for the streak")
    while not await player.toast.inner_text():
        await player.sees(active="true")
        room = await player.room()
        line = {key: room[key] for key in ("game", "options", "moves")}
        values = (await player.api("analysis", {**line, "each": True}))["moves"]
        worst, best = (pick(values, key=lambda move: values[move]["value"]) for pick in (min, max))
        if values[worst] == values[best]:
            await player.play(best)
        else:
            await play_move(player.page, "dots", worst)
            await expect(player.toast).to_contain_text("misses the target")
    await player.sees(moves=room["start"])

    await solve(player)
    await player.press("Share your result")
    shared = await player.dialog.get_by_role("textbox").input_value()
    assert shared == f"Sandlot daily 2025-10-06 🍄🍀 Streak 0 {player.site}/daily/2025-10-06"

    await player.page.reload()
    await expect(player.page.locator(".goal")).to_contain_text("Solved!")
    await player.press("Share your result")
    await expect(player.dialog.get_by_role("textbox")).to_have_value(shared)


async def test_another_size_chosen_at_home_replaces_a_game_with_no_move_in_it(visit):
    player = await visit()
    await player.start("dots", "Play a bot")
    await expect(player.control("3×3")).to_have_attribute("aria-pressed", "true")
    await player.press("Sandlot")
    await player.press("5×5", player.page.locator(".offer"))
    await player.press("Play a bot", player.page.locator('[data-game="dots"]'))
    assert (await player.room())["options"] == {"size": 5}
