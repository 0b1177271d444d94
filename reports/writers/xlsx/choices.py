"""A drop-down of names for the editable column, and colours that follow what is picked."""

from openpyxl import Workbook
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Font, PatternFill
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.utils import get_column_letter
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation

from reports.palette import SWATCHES
from reports.report import Section

from .sheet import Look, Sheet
from .table import HEADER_ROW

NAMES = "Names"


def offer_names(book: Workbook, sheet: Sheet, section: Section, names: tuple[str, ...]) -> None:
    if section.table is None or section.table.empty or not section.editable or not names:
        return
    _list_names(book, names)
    letter = get_column_letter(list(section.table).index(section.editable) + 1)
    first = f"{letter}{HEADER_ROW + 1}"
    cells = f"{first}:{letter}{sheet.rows}"
    # A warning, not a refusal: someone may have joined since the list was made.
    choice = DataValidation("list", NAMES, sqref=cells, allow_blank=True, errorStyle="warning")
    choice.showErrorMessage, choice.error = True, "That name is not on the list."
    sheet.worksheet.data_validations.append(choice)
    for index, (fill, ink) in enumerate(SWATCHES[: len(names)]):
        style = DifferentialStyle(Font(color=ink), fill=PatternFill("solid", fill, fill))
        is_its_turn = f"MOD(MATCH({first},{NAMES},0)-1,{len(SWATCHES)})={index}"
        rule = Rule("expression", dxf=style, formula=[is_its_turn])
        sheet.worksheet.conditional_formatting.add(cells, rule)


def _list_names(book: Workbook, names: tuple[str, ...]) -> None:
    """On a hidden sheet: a list written into the rule could hold no comma, and 255 characters."""
    if NAMES in book.defined_names:
        return
    sheet = Sheet(book, NAMES)
    sheet.worksheet.sheet_state = "hidden"
    for name in names:
        sheet.row([(name, Look(number_format="@"))])
    book.defined_names[NAMES] = DefinedName(NAMES, attr_text=f"{NAMES}!$A$1:$A${len(names)}")
