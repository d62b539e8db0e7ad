from pathlib import Path
from textwrap import dedent

import pytest

from paretune.core.errors import InputError
from paretune.problems.ordering.extraction.dependencies import extract_system
from paretune.problems.ordering.extraction.sources import module_names, python_files

STOCK = """
    LIMIT = 3
    def find(name: str) -> "Item": ...
    class Base:
        code = 0
        def show(self): ...
    class Item(Base):
        size: int
        def __init__(self):
            self.price, self.name = 1, ""
        @property
        def label(self) -> str: ...
        def sell(self, count: int, to: str, gift: int) -> bool: ...
        def copy(self) -> "Self": ...
        def __call__(self): ...
"""


def write(files):
    for name, code in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(dedent(code), encoding="utf-8")


def dependencies(files, unit="class", source="shop"):
    write(files)
    system = extract_system(Path(source), python_files(Path(source), []), unit)
    rows = zip(system.edges.tolist(), system.kinds.tolist(), system.weights.tolist(), strict=True)
    return {(system.names[a], system.names[b]): (kind, *weights) for (a, b), kind, weights in rows}


def shop(cart, unit="class"):
    """What the module `cart`, or its class Cart, needs."""
    files = {"shop/__init__.py": "from .stock import *", "shop/stock.py": STOCK, "shop/cart.py": cart}
    found = dependencies(files, unit).items()
    return {used.rpartition(".")[2]: row for (user, used), row in found if user.startswith("shop.cart")}


def test_distinct_members_and_their_types_are_counted():
    cart = """
        from shop.stock import Item, Base
        class Cart(Base):
            def pay(self, item: Item):
                item.price, item.price, item.name, item.size, item.label, item.code, item.unknown
                item.sell(1), item.sell(2), item.show(), Item(), item()
    """
    assert shop(cart) == {"Base": ("I", 0, 0, 0, 0), "Item": ("Us", 5, 4, 1, 2)}


@pytest.mark.parametrize(
    "method",
    [
        "def f(self, x: 'Item | None'): x.price",
        "def f(self, x: Optional[Item]): x.price",
        "def f(self, xs: list[Item]): [x.price for x in xs]",
        "def f(self, xs: dict[str, Item]): xs['a'].price",
        "def f(self, xs: dict[str, Item]): [x.price for x in xs.values()]",
        "def f(self, x: type[Item]): x.code",
        "def f(self): find('a').price",
        "def f(self): x = y = find('a') or None; lambda: y.price",
        "async def f(self): x, _ = await find('a'), 1; x.price",
        "def f(self, x): isinstance(x, Item) and x.price",
        "def f(self): self.held.price\n    def g(self, x: Item): self.held = x",
        "def f(self): self.held.price\n    @property\n    def held(self) -> Item: ...",
        "held: Item\n    def f(this): this.held.price",
        "def f(self):\n        class Local: price = Item.code",
    ],
)
def test_a_receiver_is_known_by(method):
    assert shop(f"from . import Item, find\nclass Cart:\n    {method}") == {"Item": ("Us", 1, 0, 0, 0)}


@pytest.mark.parametrize(
    "method",
    [
        "def f(self, x): x.price",
        "def f(self, x: Item) -> Item: ...",
        "def f(self, Item): Item.code",
        "def f(self, xs: list[Item]): xs.price",
        "def f(self): [Item.code for Item in ()]",
        "Item = 3\n    size = Item.code",
        "def f(self): x = y; y = x; x.price",
        "def f(self): 'Item.code'  # Item.code",
    ],
)
def test_what_is_not_a_use(method):
    assert shop(f"from . import Item\nclass Cart:\n    {method}") == {}


@pytest.mark.parametrize(
    ("imports", "name"),
    [
        ("import shop.stock", "shop.stock.Item"),
        ("import shop.stock as s", "s.Item"),
        ("import shop", "shop.Item"),
        ("from . import stock", "stock.Item"),
        ("from .stock import Item as Thing", "Thing"),
        ("from shop import *", "Item"),
        ("from company.shop.stock import Item", "Item"),
        ("from .stock import Item\nAlias = Item", "Alias[int]"),
        ("from .stock import Item as Cart", "Cart"),
    ],
)
def test_imports_lead_to_the_definition(imports, name):
    assert shop(f"{imports}\nclass Cart({name}): ...") == {"Item": ("I", 0, 0, 0, 0)}


def test_modules_count_variables_and_functions():
    cart = """
        from shop.stock import LIMIT, Item, find
        import os
        def total():
            return LIMIT + LIMIT + find(os.name).price + Item().copy().size
    """
    assert shop(cart, "module") == {"stock": ("Us", 3, 3, 2, 1)}
    assert shop("from .stock import find", "module") == {"stock": ("Us", 0, 0, 0, 0)}
    assert shop("from .stock import Item\nclass Cart(Item): ...", "module")["stock"][0] == "I"


def test_a_package_that_imports_its_own_module():
    files = {"shop/__init__.py": "from . import a\na.f()", "shop/a.py": "def f(): ..."}
    assert dependencies(files, "module") == {("shop", "shop.a"): ("Us", 0, 1, 0, 0)}


def test_modules_that_inherit_from_each_other_can_be_stubbed(caplog):
    files = {f"shop/{a}.py": f"class A: ...\nimport {b}\nclass B({b}.A): ..." for a, b in ("xy", "yx")}
    assert {row[0] for row in dependencies(files, "module").values()} == {"Us"}
    assert "x, y" in caplog.text
    assert dependencies(files) == {("x.B", "y.A"): ("I", 0, 0, 0, 0), ("y.B", "x.A"): ("I", 0, 0, 0, 0)}


def test_the_source_is_not_run_and_long_chains_do_no_harm():
    chain = "".join(f"v{n + 1} = v{n}\n" for n in reversed(range(3000)))
    assert shop(f"open('ran', 'w')\n{chain}x = {'+'.join('1' * 500)}\nclass Cart: v3000.price") == {}
    assert not Path("ran").exists()


def test_files_are_chosen_and_named():
    kept = ["lib/pkg/__init__.py", "lib/pkg/data/b.py", "setup.py", "src/c.py", "src/setup.py"]
    left = [".git/a.py", "env/pyvenv.cfg", "env/a.py", "lib/pkg/tests/a.py", "old/a.py", "notes.txt"]
    write(dict.fromkeys(kept + left, ""))
    files = python_files(Path(), ["tests", "old/*"])
    assert [file.as_posix() for file in files] == kept
    assert module_names(Path(), files) == ["pkg", "pkg.data.b", "setup", "c", "src/setup.py"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"shop/a.py": "class A: ...\nprint 1"}, r"a\.py, line 2: .*exclude"),
        ({"shop/a.py": "\0"}, r"a\.py.*cannot parse"),
        ({"shop/a.py": "class A: ..."}, "fewer than two units with unit=class"),
        ({"shop/a.txt": ""}, r"holds no \.py file"),
        ({"shop": ""}, "must be a folder"),
    ],
)
def test_bad_sources(files, message):
    with pytest.raises(InputError, match=message):
        dependencies(files)
