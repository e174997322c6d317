import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from tests.browsing import ROOT, free_port, serving


def test_the_wheel_serves_the_styled_app_outside_the_checkout(new_visitor, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    script = "import gpl_dashboard.cli as cli; assert 'site' in cli.__file__; cli.main()"
    port = free_port()
    command = [sys.executable, "-c", script, "serve", "--port", str(port)]
    with serving(command, port, cwd=tmp_path / "site", GPL_DATA_DIR=str(tmp_path / "data")) as at:
        visitor = new_visitor(at)
        page = visitor.open("/")
        expect(page.locator(".top-bar nav")).to_have_css("height", "52px")
        page.wait_for_function("[...document.images].every((image) => image.naturalWidth)")
        visitor.context.close()
    assert (tmp_path / "site/gpl_dashboard/figures/templates/report.html").is_file()
    assert (tmp_path / "site/gpl_dashboard/problems/tables/coating.csv").is_file()
