import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_the_wheel_holds_every_file():
    """.ci/run also installs it in a new environment, and runs it there."""
    dist = Path("dist").resolve()
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", dist], cwd=ROOT, check=True
    )
    (wheel,) = dist.iterdir()
    sources = {ROOT / "src": ROOT / "src/paretune", ROOT: ROOT / "conf"}
    expected = {
        f"paretune/{file.relative_to(root).as_posix().removeprefix('paretune/')}"
        for root, folder in sources.items()
        for file in folder.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }
    assert expected <= set(zipfile.ZipFile(wheel).namelist()) and "paretune/py.typed" in expected
