"""Whole games by touch and by typing, and what a screen reader hears meanwhile."""

import re

import pytest
from playwright.async_api import Page, expect

from tests.browser.boards import key_move, target, targets_of
from tests.browser.visitor import PHONE, seat_two, shortest_game, type_move


async def tap_move(page: Page, game: str, move: str) -> None:
    for name in targets_of(game, move):
        await target(page, name).tap()


@pytest.mark.parametrize(
    ("game", "mover"),
    [*((game, tap_move) for game in ("dara", "dots", "streaks")), ("dots", type_move), ("streaks", type_move)],
)
async def test_a_whole_game(visit, game, mover):
    """A whole Dara game is typed where its solo mode is tested."""
    pair = await visit(**(PHONE if mover is tap_move else {}))
    await pair.start(game, "Two players, one screen")
    await expect(pair.control("Undo")).to_be_visible()
    for move in shortest_game(game):
        await pair.play(move, mover)
    assert (await pair.room())["moves"] == shortest_game(game)
    await expect(pair.spoken.locator("p").last).to_have_text(re.compile(r"Player \d won"))


async def test_a_screen_reader_hears_the_other_side_and_keeps_its_place(visit):
    listener, friend = await visit(), await visit()
    await friend.rename("Ayşe")
    await seat_two(listener, friend, "dara")
    await expect(listener.spoken).to_contain_text("Ayşe is here. Your turn. Drop a stone")
    await expect(listener.control("Resign")).to_be_visible()
    await listener.page.keyboard.press("ArrowRight")
    await listener.play("c3", key_move)
    await friend.play("d4")
    await expect(listener.spoken).to_contain_text("Ayşe: dropped a stone on d4Your turn. Drop a stone")
    await expect(target(listener.page, "c3")).to_be_focused()
    await friend.resign()
    await expect(listener.spoken.locator("p").last).to_have_text("You won! By resignation")
    await expect(target(listener.page, "c3")).to_be_focused()


async def test_typed_entry_asks_which_reads_the_status_and_explains_a_refusal(visit):
    player, friend = await visit(), await visit()
    await seat_two(player, friend, "streaks")
    reply = player.page.locator(".reply")
    await type_move(player.page, "streaks", "top")
    await expect(reply).to_contain_text("Which?")
    await type_move(player.page, "streaks", "top 3")
    await expect(player.toast).to_contain_text(re.compile("one.*two"))
    await player.sees(moves=0, active="true")
    await player.page.locator(".entry input").fill("t 1")
    await player.press("Play")
    await player.sees(moves=1)
    await type_move(player.page, "streaks", "sta")
    await expect(reply).to_contain_text("Top: sun; takes one.")
    await expect(player.spoken).to_contain_text("Top: sun; takes one.")
    await type_move(player.page, "streaks", "r1")
    await expect(reply).to_contain_text("not your turn")
    await friend.sees(active="true")
    await type_move(friend.page, "streaks", "top")
    await player.sees(moves=2)


async def test_the_typed_box_is_off_on_touch_until_it_is_asked_for(visit):
    phone = await visit(**PHONE)
    await phone.open("/solo/dots")
    await phone.sees(active="true")
    await expect(phone.page.locator(".entry")).to_be_hidden()
    await phone.open("/settings")
    await phone.page.get_by_label("Keyboard move-entry").check()
    await phone.open("/solo/dots")
    await expect(phone.page.locator(".entry")).to_be_visible()


async def test_a_tap_on_the_board_hurries_the_bot(visit, start_server):
    player = await visit(site=start_server(bot_delay=60).url, **PHONE)
    await player.open("/solo/dots")
    await player.play()
    await player.page.locator("[data-board]").tap()
    await player.sees(moves=2)


async def test_the_mute_switch_silences_moves_and_is_remembered(visit):
    pair = await visit()
    await pair.page.add_init_script(
        """window.notes = 0;
        const { start } = AudioScheduledSourceNode.prototype;
        AudioScheduledSourceNode.prototype.start = function (at) { notes++; start.call(this, at); };"""
    )
    await pair.start("streaks", "Two players, one screen")
    await expect(pair.control("Sounds")).to_have_attribute("aria-pressed", "true")
    await pair.play()
    assert await pair.page.evaluate("notes") > 0
    await pair.press("Sounds")
    await pair.page.reload()
    await expect(pair.control("Sounds")).to_have_attribute("aria-pressed", "false")
    await pair.play()
    assert await pair.page.evaluate("notes") == 0
