"""What the browser tests share."""

from playwright.sync_api import expect

PHONE = {"width": 390, "height": 844}


def shows(page, iteration, panel="attempt"):
    """Wait until a panel is on show, and return it."""
    expect(page.locator("#panel")).to_have_attribute("data-shows", f"{iteration}/{panel}")
    return page.locator("#panel")


def click_red_mark(page, index):
    """Click the middle of a failure's mark on the timeline, where it is drawn."""
    x, y = page.locator("#marks .bad").evaluate(
        """(marks, index) => {
          const one = marks.cloneNode();
          one.setAttribute("d", "M" + marks.getAttribute("d").split("M")[index + 1]);
          marks.after(one);
          const { left, top, width, height } = one.getBoundingClientRect();
          one.remove();
          return [left + width / 2, top + height / 2];
        }""",
        index,
    )
    page.mouse.click(x, y)
