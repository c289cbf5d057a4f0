import numpy as np
from playwright.sync_api import expect

from tests.browser.reading import enter, press, shows


def upload(page, name, data):
    page.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})


def test_typed_numbers_give_a_certificate_that_verifies(visit, command):
    page = visit("view=data")
    enter(page, "Monte Carlo draws", "150,000")
    enter(page, "Failure probability δ", "0.025")
    shows(page, ["0.031456", "5000.000000", "0.083498", "0.156587"])
    expect(page.locator(".sentence")).to_contain_text("96.5% confidence")
    with page.expect_download() as download:
        press(page, "Save as JSON")
    assert command("verify", download.value.path()).exit_code == 0


def test_an_upload_is_private_and_outlasts_bad_ones(visit, command, tmp_path):
    page, other = visit("view=data"), visit("view=data")
    cells = np.random.default_rng(0).uniform(size=(100_000, 4)) < [0, 0.1, 0.2, 0.3]
    path = tmp_path / "t.csv"
    np.savetxt(path, cells, fmt="%d", delimiter=",", header="label,<img src=x>,$$x$$,c", comments="")
    upload(page, "<b>.csv", path.read_bytes())
    expect(page.locator(".origin")).to_contain_text("<b>.csv Read 100,000 rows, 3 classifiers, 1 class.")
    expect(page.get_by_role("rowheader", name="<img src=x>")).to_be_visible()
    values = page.locator("[data-value]").all_text_contents()
    with page.expect_download() as download:
        press(page, "Save as JSON")
    assert download.value.path().read_text("utf-8") + "\n" == command("certify-table", path, "--json").stdout

    upload(page, "bad.csv", b"label,a\n1,\n")
    expect(page.get_by_role("alert")).to_contain_text("bad.csv: line 2, column 'a', is empty")
    with (big := tmp_path / "big.csv").open("wb") as file:
        file.truncate(50 * 2**20 + 1)
    page.locator("[type=file]").set_input_files(big)
    expect(page.get_by_role("alert")).to_contain_text("limit of 50 MB")
    shows(page, values)
    press(other, "Load the example")
    expect(other.locator(".origin")).to_contain_text("899 rows")
    expect(other.get_by_text("$$x$$")).to_have_count(0)


def test_optimising_the_example_shows_both_votes(visit):
    page = visit("view=data&data_example=1")
    page.get_by_role("checkbox", name="Optimise the posterior").check()
    expect(page.get_by_role("row", name="Error on these rows").get_by_role("cell")).to_have_count(2)
    expect(page.get_by_text("hold-out bound")).to_contain_text("shared among all 50")
