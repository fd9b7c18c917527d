import re
import subprocess
import sys
from zipfile import ZipFile

import pytest
from django.conf import settings

from tests.site import home_env, serving, visitor


@pytest.mark.sqlite
def test_the_wheel_serves_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=settings.BASE_DIR, check=True, capture_output=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed := tmp_path / "installed")
    assert (installed / "templates/base.html").exists()

    env = home_env(tmp_path / "home", PYTHONPATH=str(installed))
    with serving(env, tmp_path, command="demo", cwd=tmp_path) as node:
        assert node.service("web").environ()["PYTHONPATH"] == str(installed)
        page = visitor().get(f"{node.url}/accounts/password/reset/", headers={"Accept-Language": "es"})
        assert "Este sitio" in page.text
        files = re.findall(r'"(/static/[^"]+)"', page.text + visitor().get(f"{node.url}/api/v1/docs/").text)
        assert len(files) > 3
        assert [path for path in files if not visitor().get(node.url + path).ok] == []
    assert [path.name for path in (tmp_path / "home").iterdir()] == ["demo"]
