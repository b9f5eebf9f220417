import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pypdf
import pytest

from attendance import reports
from attendance.reports import Column, Table
from gui import pdf

PEOPLE = Column("person_id", "ID"), Column("name", "Name")


def pages(path):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(path).pages]


def test_every_page_has_its_header_and_number_even_from_a_worker(qapp, tmp_path):
    rows = [(f"{n:03}", name) for n, name in enumerate(["<b>Ana", "=1+1 &amp;", "Иван"] * 50)]
    table = Table("Staff", "March", PEOPLE, rows, signed=True)
    with ThreadPoolExecutor(1) as worker:
        worker.submit(reports.save, table, tmp_path / "t.pdf", pdf=pdf.write).result()
    found = pages(tmp_path / "t.pdf")
    assert len(found) > 1
    for number, page in enumerate(found, 1):
        assert "ID Name" in page
        assert f"Page {number} of {len(found)}" in page
    assert all(" ".join(found).count(" ".join(row)) == 1 for row in rows)
    assert "Approved by" in found[-1]


def test_a_wide_table_goes_on_in_further_pages(qapp, tmp_path):
    columns = (*PEOPLE, *(Column(f"c{n}", f"Day{n}", "count") for n in range(90)))
    reports.save(
        Table("Wide", "", columns, [("7", "Ana", *range(1000, 1090))]), tmp_path / "t.pdf", pdf=pdf.write
    )
    found = pages(tmp_path / "t.pdf")
    assert len(found) > 1
    assert all("Ana" in page for page in found)
    assert all(str(number) in " ".join(found) for number in range(1000, 1090))


def test_every_band_of_a_wide_table_has_its_totals_and_says_that_it_is_a_draft(qapp, tmp_path):
    columns = (*PEOPLE, *(Column(f"c{n}", f"Day{n}", "count") for n in range(60)))
    table = Table("Wide", "", columns, [("7", "Ana", *[1001] * 60)] * 2, totalled=True, state="Draft")
    assert reports.save(table, tmp_path / "t.pdf", pdf=pdf.write) == ""
    found = pages(tmp_path / "t.pdf")
    assert len(found) > 1
    assert all("Total 2002" in page and "Draft" in page for page in found)
    assert " ".join(found).count("2002") == 60


def test_headings_on_end_fit_a_term_on_one_page(qapp, tmp_path):
    days = [f"{n:02} Mar 10:00" for n in range(50)]
    columns = (*PEOPLE, *(Column(day, day, "status", on_end=True) for day in days))
    reports.save(Table("Term", "", columns, [("7", "Ana", *"P" * 50)]), tmp_path / "t.pdf", pdf=pdf.write)
    [page] = pages(tmp_path / "t.pdf")
    assert all(day in page for day in days)


def test_a_name_that_no_font_can_draw_is_named(qapp, tmp_path):
    # Unicode has no letter with this number, so no computer has a font for it.
    rows = [("1", "Zo\u00eb\u200d O\u2019Neil"), ("2", "Wu \U0004ff00")]
    warning = reports.save(Table("Staff", "", PEOPLE, rows), tmp_path / "t.pdf", pdf=pdf.write)
    assert "no font" in warning and f"in: {rows[1][1]}." in warning
    assert "Neil" in pages(tmp_path / "t.pdf")[0]


def test_cancelling_leaves_the_earlier_file(qapp, tmp_path):
    def cancel(done, total):
        raise KeyboardInterrupt

    (path := tmp_path / "t.pdf").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        reports.save(Table("Staff", "", PEOPLE, []), path, pdf=pdf.write, progress=cancel)
    assert path.read_text() == "earlier"


def test_the_command_needs_no_display(tmp_path):
    hidden = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    command = [sys.executable, "-c", "import cli.app; cli.app.main()", "--data", tmp_path, "report", "daily"]
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    subprocess.run([*command, "-o", tmp_path / "t.pdf"], env=environment, check=True)
    assert "nothing to report" in pages(tmp_path / "t.pdf")[0]
