import shutil

import pytest

WIDE, NARROW = {"width": 1280, "height": 800}, {"width": 360, "height": 700}


# Not for the whole session: while the driver runs it holds the thread's event loop, which other tests need.
@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not installed (on Debian: apt-get install chromium)")
    driver = pytest.importorskip("playwright.sync_api", reason="playwright is not installed: pip install -e '.[test]'")
    driver.expect.set_options(timeout=30_000)
    with driver.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(chromium):
    """Opens a page. The test fails if that page logs an error, opens a dialog or asks for anything but itself."""
    contexts, trouble = [], []

    def open_page(file, fragment="", *, narrow=False, **options):
        context = chromium.new_context(viewport=NARROW if narrow else WIDE, offline=True, **options)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda asked: asked.url.split("#")[0] == file.as_uri() or trouble.append(asked.url))
        page.goto(file.as_uri() + fragment)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture
def console(failchain):
    """Writes the page of some records, and returns its file."""

    def write(records, *options):
        failchain("report", failchain.log(records), "--output", "page.html", *options)
        return failchain.folder / "page.html"

    return write
