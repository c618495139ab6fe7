"""`summarize`, and the Summary that it returns."""

from collections.abc import Collection, Iterable
from functools import cached_property

from aetagger.cases.coding.coder import Coder
from aetagger.document import Document
from aetagger.files import PathLike
from aetagger.formats.terminologies import read_terminology
from aetagger.formats.views.result_tables import Table, render_tables
from aetagger.summary.case_store import CaseStore
from aetagger.summary.outputs import summary_format, write_summary
from aetagger.summary.reading_layout import readable_tables
from aetagger.summary.tables import SummaryTables, check_options


class Summary:
    """The tables that `summarize` returns. Each has a `title`, `header`, `rows` and `note`.

    A table is built when it is first read. Printing the summary shows it as the command does.

    Parameters
    ----------
    tables : SummaryTables
        The counts. Call `summarize` rather than this constructor.

    Attributes
    ----------
    events : Table
        A row for each suspect and coded event: reports, onset, serious and fatal reports, and
        PRR, ROR and IC with their bounds.
    products : Table
        All the reports of each suspect.
    signals : Table
        The rows of `events` with at least 3 reports and an IC025 above 0, the strongest first.
    uncoded : Table
        The counts of wordings that have no code.
    gaps, gaps_by_report : Table
        What narratives mention and coded fields lack: in total, and ranked with the sentence.
    reports : Table
        A row for each report of each count.
    tables : list of Table
        The narrow tables that printing shows.

    Examples
    --------
    >>> from aetagger import CRFTagger
    >>> summary = summarize(CRFTagger.load("faers").predict(["Aspirin gave her a headache."]))
    >>> summary.products.rows
    [['Aspirin', 'D001241', 1, 0, 0]]
    """

    def __init__(self, tables: SummaryTables) -> None:
        self._tables = tables

    @cached_property
    def events(self) -> Table:
        return self._tables.events().whole()

    @cached_property
    def products(self) -> Table:
        return self._tables.products().whole()

    @cached_property
    def signals(self) -> Table:
        return self._tables.signals().whole()

    @cached_property
    def uncoded(self) -> Table:
        return self._tables.uncoded().whole()

    @cached_property
    def gaps(self) -> Table:
        return self._tables.gaps().whole()

    @cached_property
    def gaps_by_report(self) -> Table:
        return self._tables.gaps_by_report().whole()

    @cached_property
    def reports(self) -> Table:
        return self._tables.reports().whole()

    @cached_property
    def tables(self) -> list[Table]:
        return readable_tables(self._tables)

    def report_ids(self, drug: str, event: str | None = None) -> list[str]:
        """List the reports behind a count.

        Parameters
        ----------
        drug : str
            A name in the column Drug.
        event : str, optional
            A name in the column Event, or an uncoded wording. By default, all the drug's reports.

        Returns
        -------
        list of str
            The IDs, in the order of the input. A report with no ID has its position, as in `#3`.

        Examples
        --------
        >>> from aetagger import CRFTagger
        >>> reports = [Document("Aspirin gave her a headache.", id="A-1")]
        >>> summarize(CRFTagger.load("faers").predict(reports)).report_ids("Aspirin", "Headache")
        ['A-1']
        """
        return self._tables.report_ids(drug, event)

    def save(self, path: PathLike, *, table: str | None = None) -> None:
        """Write the summary in the format that the suffix names.

        Parameters
        ----------
        path : str or path
            `.xlsx` for a workbook with a sheet for each table; `.png` or `.svg` for a forest plot
            of the signals; `.csv` for one table; `.md` or `.txt` for the tables to read.
        table : str, optional
            Write only "events", "products", "signals", "uncoded", "gaps", "gaps-by-report" or
            "reports". A CSV file holds "events" by default.

        Raises
        ------
        InputError
            If the suffix or the table is unknown, or the file cannot be written.
        """
        write_summary(self._tables, path, summary_format(path, None, table), table)

    def __str__(self) -> str:
        return render_tables(self.tables)

    def _repr_markdown_(self) -> str:
        return render_tables(self.tables, "markdown")


def summarize(
    documents: Iterable[Document],
    *,
    assertions: Collection[str] = ("present",),
    top: int | None = None,
    terminology: PathLike | Coder | None = None,
    pool: str | None = None,
    serious: bool = False,
    by: str | None = None,
) -> Summary:
    """Count tagged reports by suspect drug and event, with onset and disproportionality.

    Documents with the same ID are one report. They are read once, and need not fit in memory.

    Parameters
    ----------
    documents : iterable of Document
        Tagged reports.
    assertions : collection of str, default ("present",)
        The mentions that count.
    top : int, optional
        The most rows for each drug, for each kind of gap, and in the ranked tables.
    terminology : str, path or Coder, optional
        Codes the reports' own fields. Give the one that coded the mentions.
    pool : {"ingredient", "type"}, optional
        Count products under their ingredients, or vaccines under their type. By default each
        product is kept apart.
    serious : bool, default False
        Keep only the reports that are serious by their fields or their narrative.
    by : {"age", "sex", "year"}, optional
        Split every count, and compare reports only within their age band, sex or year.

    Returns
    -------
    Summary
        The tables `events`, `products`, `signals`, `uncoded`, `gaps`, `gaps_by_report` and
        `reports`, and the methods `report_ids` and `save`.

    Raises
    ------
    InputError
        If an option is unknown, or an item is not a valid Document.

    Examples
    --------
    >>> from aetagger import CRFTagger
    >>> texts = ["Aspirin gave her a headache.", "He died two days after starting aspirin."]
    >>> summary = summarize(CRFTagger.load("faers").predict(texts))
    >>> [(row[0], row[3], row[5]) for row in summary.events.rows]
    [('Aspirin', 'Death', 1), ('Aspirin', 'Headache', 1)]
    """
    check_options(top, pool, by)
    store = CaseStore(documents, assertions, read_terminology(terminology))
    return Summary(SummaryTables(store, top=top, pool=pool, serious=serious, by=by))
