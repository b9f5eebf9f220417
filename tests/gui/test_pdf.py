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
