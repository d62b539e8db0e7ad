from pathlib import Path

import pytest

import paretune
from paretune.core.errors import InputError

SOURCE = """
class Order:
    number = day = 0
    def total(self, customer: "Customer"):
        return customer.discount()
class Customer:
    def discount(self): ...
    def history(self, order: Order):
        return order.number, order.day
"""


def test_an_extracted_system_has_the_trade_off_of_its_source(common_store):
    Path("code").mkdir()
    Path("code/shop.py").write_text(SOURCE)
    Path("code/test_shop.py").write_text("class TestShop: ...")
    result = paretune.extract("code", store=common_store)
    assert result.dependencies.to_numpy().tolist() == [
        ["shop.Customer", "shop.Order", "Us", 2, 0, 0, 0, True],
        ["shop.Order", "shop.Customer", "Us", 0, 1, 0, 0, True],
    ]
    fronts = paretune.front(result.system, store=common_store, workers=1).fronts
    assert fronts[["f1", "f2"]].to_numpy().tolist() == [[0, 1], [2, 0]]
    assert paretune.audit(result.run_id, store=common_store).succeeded


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "source needs a value"),
        ({"source": "absent"}, "absent"),
        ({"source": ".", "unit": "file"}, "unit"),
    ],
)
def test_bad_input_is_refused_before_any_work(arguments, message):
    with pytest.raises(InputError, match=message):
        paretune.extract(**arguments)
    assert not list(Path().iterdir())
