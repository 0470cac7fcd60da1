import pytest
from hypothesis import given

from lifelab import LifeError, Pattern
from lifelab.formats.apgcode import decode, wechsler
from tests.oracle import picture
from tests.strategies import cell_sets


@pytest.mark.parametrize(
    ("code", "rows"),
    [("xs4_33", ["OO", "OO"]), ("xp2_7", ["O", "O", "O"]), ("xq4_153", ["OOO", "..O", ".O."])],
)
def test_a_digit_is_a_column_with_its_top_cell_lowest(code, rows):
    assert decode(code) == picture(*rows)
    assert wechsler(picture(*rows)) == code.split("_")[1]


@pytest.mark.parametrize(
    ("blanks", "symbols"),
    [(1, "0"), (2, "w"), (3, "x"), (4, "y0"), (39, "yz"), (40, "yz0"), (82, "yzyzy0")],
)
def test_blank_columns_are_abbreviated(blanks, symbols):
    assert wechsler([[1, *[0] * blanks, 1]]) == f"1{symbols}1"
    assert decode(f"xs2_1{symbols}1").width == blanks + 2


@given(cell_sets(reach=60))
def test_any_cells_read_back(cells):
    pattern = Pattern.from_cells(cells).at(0, 0)
    assert decode(f"xs{len(cells)}_{wechsler(pattern)}") == pattern


@pytest.mark.parametrize("code", ["xs5_33", "xq4_15y", "xq4_", "ov_s300", "yl144_1_16_afb5"])
def test_a_code_that_is_cut_short_or_spells_no_cells_is_refused(code):
    with pytest.raises(LifeError, match="apgcode"):
        decode(code)
