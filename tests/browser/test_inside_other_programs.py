"""The app inside other programs: JupyterLab and nginx."""

import shutil
import socket

from playwright.sync_api import expect

from tests.browser.reading import box, press, radio, shows
from tests.running import ROOT, Server, code_blocks, program
from tests.visiting import POINT, WORKED


def test_the_example_notebook_is_live_both_ways_in_jupyterlab(new_page, tmp_path):
    shutil.copy(ROOT / "examples/explore.ipynb", tmp_path)
    with Server.jupyterlab(tmp_path) as lab:
        page = new_page(f"{lab.origin}/lab/tree/explore.ipynb?token=test", height=1800, strict=False)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(page.locator(".jp-OutputArea table")).to_contain_text("0.112455", timeout=60_000)
        shows(page, ["0.040000", "0.459580", "0.033988", "0.112455"])
        expect(page.locator(".plot canvas").first).to_be_visible()
        radio(page, "Point").click()
        radio(page, "100").click()
        shows(page, POINT)
        page.locator(".jp-CodeCell .cm-content").last.click()
        page.keyboard.press("Control+Enter")
        expect(page.locator(".jp-OutputArea table")).to_contain_text("0.068446")
        assert "posterior" not in page.url
        box(page, "Sample size").select_text()
        page.keyboard.type("200\n")
        expect(page.locator("[data-value=budget]")).to_have_text("0.037183")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        radio(page, "Good").click()
        expect(page.get_by_role("alert").filter(has_text="run the cell again")).to_be_visible()


def test_the_docs_layout_joins_the_parts_and_ones_own_widget(new_page, tmp_path):
    (example,) = [code for code in code_blocks("docs/api.md", "python") if "explorer.plot" in code]
    (tmp_path / "mine.py").write_text(example)
    with Server.panel(tmp_path / "mine.py") as server:
        page = new_page(server.url, strict=False)
        shows(page, WORKED)
        expect(page.locator(".plot canvas").first).to_be_visible()
        radio(page, "Point").click()
        shows(page, POINT)
        page.get_by_role("slider").press("ArrowRight")
        expect(page.locator("[data-value=budget]")).to_have_text("0.037183")


def test_the_nginx_recipe_serves_two_replicas_under_a_prefix(new_page, tmp_path):
    nginx = program(["nginx", "/usr/sbin/nginx"], "install it with `apt install nginx`")
    reserved = socket.create_server(("127.0.0.1", 0))  # so that neither replica is given the proxy's port
    port = reserved.getsockname()[1]
    with (
        Server("--public-host", f"127.0.0.1:{port}") as one,
        Server("--public-host", f"127.0.0.1:{port}") as two,
    ):
        recipe = code_blocks("docs/serving.md", "nginx")[0].replace("listen 80", f"listen 127.0.0.1:{port}")
        recipe = recipe.replace(":5006;", f":{one.port};").replace(":5007;", f":{two.port};")
        scratch = "".join(
            f"{kind}_temp_path t;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        http = f"http {{ access_log off; proxy_max_temp_file_size 0; {scratch} {recipe} }}"
        (tmp_path / "nginx.conf").write_text(f"daemon off; pid nginx.pid; events {{}} {http}")
        reserved.close()
        with Server(command=[nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"], port=port) as proxy:
            for _ in range(4):
                page = new_page(f"{proxy.origin}/pacbayes/app?errors=Wrong&posterior=Point")
                radio(page, "Mixed").click()
                shows(page, POINT)
            assert page.url.startswith(f"{proxy.origin}/pacbayes/app?")
            press(page, "Your data")
            expect(page.get_by_text("899 rows")).to_be_visible()
            assert "/pacbayes/app" in new_page(f"{proxy.origin}/pacbayes/").url


def test_the_parts_follow_a_dark_panel_template(new_page, tmp_path):
    (tmp_path / "dark.py").write_text(
        "import panel as pn\nfrom pacbayes import Explorer\n"
        "pn.template.FastListTemplate(theme='dark', main=[Explorer().values]).servable()"
    )
    with Server.panel(tmp_path / "dark.py") as server:
        shows(page := new_page(server.url, strict=False), WORKED)
        expect(page.locator(".pacbayes")).to_have_attribute("data-theme", "dark")
