import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def test_the_wheel_holds_everything_and_tunes_outside_the_checkout(common_store):
    """The new environment borrows this one's dependencies, since installing them again takes minutes."""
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

    venv.create(environment := Path("environment").resolve())
    paths = sysconfig.get_paths(vars={"base": environment, "platbase": environment})
    python = Path(paths["scripts"], "python")
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", wheel], check=True
    )
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    command = [
        python.with_name("paretune"),
        "tune",
        "evaluations=500",
        "budget=120",
        f"store={common_store}",
        "out=out",
    ]
    subprocess.run(command, check=True)
    assert Path("out/report.html").exists()
