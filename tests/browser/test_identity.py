"""Names, languages, carrying a player between browsers, sharing a link, and notifications."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from tests.browser.visitor import PHONE, seat_two, type_move


async def test_names_are_shown_as_text_trimmed_or_refused_with_the_limit(visit):
    player, friend = await visit(), await visit(**PHONE)
    await seat_two(friend, player, "streaks")
    await player.open("/")
    shown = friend.page.locator(".seat .name").last

    async def rename(name: str) -> None:
        await player.dialog.get_by_role("textbox").fill(name)
        await player.confirm("Save")

    for name in ("<b>Al</b>", "Ayşe", "İ", "🦔🍀", "שרה כהן", "  two\nlines ", "W" * 24):
        await player.press("Change")
        await rename(name)
        await expect(shown).to_have_text(" ".join(name.split()))
    assert await friend.faults() == []
    await player.press("Change")
    for name in ("   ", "x" * 500):
        await rename(name)
        await expect(player.dialog.get_by_role("alert")).to_contain_text("24")
    await expect(shown).to_have_text("W" * 24)


async def test_turkish_comes_from_the_browser_covers_refusals_and_can_be_switched(visit):
    player = await visit(locale="tr-TR")
    await player.start("streaks", "Tek ekranda iki oyuncu")
    await expect(player.control("Sesler")).to_be_visible()
    await player.play("t1")
    await type_move(player.page, "streaks", "t2")
    await expect(player.toast).to_contain_text(re.compile("üst", re.IGNORECASE))
    await player.press("Ayarlar")
    await player.press("English")
    await expect(player.control("Lobby")).to_be_visible()
    await player.page.reload()
    await expect(player.page.locator("h1")).to_have_text("Settings")
    await expect(player.page.locator("html")).to_have_attribute("lang", "en")


@pytest.mark.parametrize(("ask", "field"), [("Code for another device", "Code"), ("New recovery key", "Recovery key")])
async def test_a_player_moves_to_another_browser(visit, ask, field):
    old, new = await visit(), await visit()
    await old.open("/solo/dara")
    await old.play()
    await old.rename("Wanderer")
    await old.press(ask)
    secret = await old.dialog.get_by_role("textbox").input_value()

    await new.open("/settings")
    entry = new.page.get_by_role("textbox", name=field, exact=True)
    await entry.fill("WRONG")
    await entry.press("Enter")
    await expect(new.toast).not_to_be_empty()
    await entry.fill(secret)
    await entry.press("Enter")
    await expect(new.page.locator(".whoami")).to_contain_text("Wanderer")
    await new.page.reload()
    await expect(new.page.locator(".mine li")).to_contain_text("Wanderer")


async def test_deleting_everything_resigns_and_leaves_a_new_guest(visit):
    leaver, friend = await visit(), await visit()
    await seat_two(leaver, friend, "dots")
    await leaver.rename("Leaver")
    await leaver.press("Delete everything")
    await leaver.confirm("Delete everything")
    await expect(leaver.page.locator(".whoami")).to_contain_text("Playing as")
    await expect(leaver.page.locator(".whoami")).not_to_contain_text("Leaver")
    await expect(friend.headline).to_contain_text("You won!")


async def test_the_link_can_be_copied_and_scanned_on_plain_http(visit, site):
    host = await visit(site=f"http://sandlot.test:{urlsplit(site).port}", **PHONE)
    link = await host.invite("dots")
    assert await host.page.evaluate("[isSecureContext, 'clipboard' in navigator]") == [False, False]
    await host.press("Copy")
    await expect(host.toast).to_have_text("Copied")
    code = host.page.get_by_alt_text("QR code of the link")
    await expect(code).to_have_js_property("complete", True)
    assert await code.evaluate("image => image.naturalWidth") > 0

    chat = host.page.get_by_role("textbox", name="Say something")
    await chat.press("ControlOrMeta+v")
    await expect(chat).to_have_value(link)


async def test_a_hidden_tab_is_notified_of_a_friend_and_of_its_turn(visit):
    host, guest = await visit(permissions=["notifications"]), await visit()
    await host.page.add_init_script(
        """ServiceWorkerRegistration.prototype.showNotification = async (title, { body }) => {
            document.documentElement.dataset.notified = body;
        };"""
    )
    await host.open("/settings")
    await host.page.get_by_label("Notify me").check()
    await host.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    link = await host.invite("streaks")
    await host.hide(True)
    await guest.open(link)
    root = host.page.locator("html")
    await expect(root).to_have_attribute("data-notified", re.compile("is here"))
    await host.play()
    await guest.play()
    await expect(root).to_have_attribute("data-notified", re.compile("^Your turn"))
