"""The XML of a workbook apart from its rows, as ECMA-376 defines it."""

from collections.abc import Iterable, Sequence
from html import escape

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONSHIPS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats"

# A cell's attribute for each entry of `cellXfs` below, after the plain one.
BOLD, THREE_DECIMALS, SCIENTIFIC = ' s="1"', ' s="2"', ' s="3"'
_STYLES = f"""<styleSheet xmlns="{_MAIN}">
<numFmts count="2">
<numFmt numFmtId="164" formatCode="0.0##"/><numFmt numFmtId="165" formatCode="0.0E+00"/>
</numFmts>
<fonts count="2">
<font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font>
</fonts>
<fills count="2">
<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>
</fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="4">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""


def sheet_path(number: int) -> str:
    """Return the place in the archive of a sheet, counted from 1."""
    return f"xl/worksheets/sheet{number}.xml"


def sheet_start(widths: Iterable[int]) -> str:
    """Return what comes before the rows: a frozen header, and the columns' widths."""
    columns = "".join(
        f'<col min="{number}" max="{number}" width="{width}" customWidth="1"/>'
        for number, width in enumerate(widths, 1)
    )
    return (
        f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f"</sheetView></sheetViews><cols>{columns}</cols><sheetData>"
    )


def sheet_end(last_cell: str) -> str:
    """Return what comes after the rows: a filter up to `last_cell`, such as $C$9."""
    relative = last_cell.replace("$", "")
    return f'</sheetData><autoFilter ref="A1:{relative}"/></worksheet>'


def around_sheets(sheets: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Return the archive's other members by path, given each sheet's title and last cell."""
    entries = filters = ""
    for number, (title, last_cell) in enumerate(sheets, 1):
        entries += f'<sheet name="{escape(title)}" sheetId="{number}" r:id="rId{number}"/>'
        filters += (
            f'<definedName name="_xlnm._FilterDatabase" localSheetId="{number - 1}" hidden="1">'
            f"'{escape(title)}'!$A$1:{last_cell}</definedName>"
        )
    kinds = {sheet_path(number): "worksheet" for number in range(1, len(sheets) + 1)}
    kinds["xl/styles.xml"] = "styles"
    members = {
        "[Content_Types].xml": _content_types({"xl/workbook.xml": "sheet.main", **kinds}),
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": _relationships(kinds, "xl/"),
        "xl/styles.xml": _STYLES,
        "xl/workbook.xml": (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONSHIPS}">'
            f"<bookViews><workbookView/></bookViews><sheets>{entries}</sheets>"
            f"<definedNames>{filters}</definedNames></workbook>"
        ),
    }
    return {path: _DECLARATION + content for path, content in members.items()}


def _content_types(kinds: dict[str, str]) -> str:
    overrides = "".join(
        f'<Override PartName="/{path}" '
        f'ContentType="{_TYPES}-officedocument.spreadsheetml.{kind}+xml"/>'
        for path, kind in kinds.items()
    )
    return (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPES}-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>'
    )


def _relationships(kinds: dict[str, str], folder: str = "") -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONSHIPS}/{kind}" '
        f'Target="{path.removeprefix(folder)}"/>'
        for number, (path, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'
